import { useEffect } from "preact/hooks";
import { services } from "../api/types.ts";
import { type Route, to } from "../routes.ts";
import { down } from "../state/health.ts";
import { loadSuggestions, suggestions } from "../state/suggestions.ts";
import { Person } from "./Person.tsx";

export function Sidebar({ route }: { route: Route }) {
  useEffect(loadSuggestions.run, []);
  const some = suggestions.value?.slice(0, 3) ?? [];

  return (
    <aside class="sidebar" aria-label="Suggestions and status">
      {some.length > 0 && route.page !== "people" && (
        <section class="card">
          <h2>Who to follow</h2>
          <ul>
            {some.map(({ userId }) => (
              <Person key={userId} userId={userId} />
            ))}
          </ul>
          <a class="card-link" href={to.people()}>
            Find more people
          </a>
        </section>
      )}
      <Services />
    </aside>
  );
}

function Services() {
  const parts = down.value;
  return (
    <section class="card">
      <h2>Services</h2>
      <ul class="services">
        {(["gateway", ...services] as const).map((name) => {
          const state = parts.includes(name) ? "down" : parts.includes("gateway") ? "unknown" : "up";
          return (
            <li key={name} class={state}>
              {name} <span>{state}</span>
            </li>
          );
        })}
      </ul>
      <p class="card-note">
        Each is its own process. Try <code>chirper kill like</code>, and carry on.
      </p>
    </section>
  );
}
