import { useEffect } from "preact/hooks";
import { type Route, to } from "../routes.ts";
import { deployed, down } from "../state/health.ts";
import { loadSuggestions, suggestions } from "../state/suggestions.ts";
import { Person } from "./Person.tsx";
import { Trends } from "./Trends.tsx";

export function Sidebar({ route }: { route: Route }) {
  useEffect(loadSuggestions.run, []);
  const some = suggestions.value?.slice(0, 3) ?? [];

  return (
    <aside class="sidebar" aria-label="Trends, suggestions and status">
      {(route.page !== "search" || route.query.trim() !== "") && (
        <section class="card">
          <h2>Trending</h2>
          <Trends most={4} />
        </section>
      )}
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
  const services = down.value;
  return (
    <section class="card">
      <h2>Services</h2>
      <ul class="services">
        {(["gateway", ...deployed()] as const).map((name) => {
          const state = services.includes(name) ? "down" : services.includes("gateway") ? "unknown" : "up";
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
