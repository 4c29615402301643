import { Icon, Logo } from "../src/components/Icon.tsx";
import { toast } from "../src/state/toast.ts";
import { Consumers } from "./Consumers.tsx";
import { single } from "./controls.tsx";
import { Faults } from "./Faults.tsx";
import { capital } from "./format.ts";
import { History } from "./history/History.tsx";
import { polling, setSetting, setTraffic, state } from "./live.ts";
import { Overview } from "./overview/Overview.tsx";
import { route } from "./route.ts";
import { SignIn } from "./SignIn.tsx";
import { token } from "./session.ts";
import { faults, mode } from "./system.ts";
import type { State } from "./types.ts";
import { Users } from "./users/Users.tsx";

const views = [
  { path: "", label: "Overview", View: Overview },
  { path: "consumers", label: "Consumers", View: Consumers },
  { path: "faults", label: "Faults", View: Faults },
  { path: "history", label: "History", View: History },
  { path: "users", label: "Users", View: Users },
] as const;

export function App() {
  if (!token.value) return <SignIn />;
  const now = state.value;
  const current = views.find(({ path }) => path === route.value[0]) ?? views[0];
  const lost = polling.problem.value;
  const trouble = lost
    ? `${lost.sentence} If it was started again, open the link that it printed.`
    : capital(now?.problem ?? "");
  const faultsOn = now ? faults(now).length : 0;

  return (
    <>
      <header class="top">
        <p class="brand">
          <Logo />
          Chirper <span class="muted">console</span>
        </p>
        <nav aria-label="Views">
          {views.map((view) => (
            <a key={view.path} href={`#/${view.path}`} aria-current={view === current ? "page" : undefined}>
              {view.label}
              {view.path === "faults" && faultsOn > 0 && <span class="count">{faultsOn}</span>}
            </a>
          ))}
        </nav>
        {now && <Switches now={now} />}
      </header>
      <main class={lost ? "stale" : undefined}>
        {trouble && (
          <p class="form-error" role="alert">
            <Icon name="alert" />
            {trouble}
          </p>
        )}
        {now ? <current.View now={now} /> : <h1 class="waiting">Asking the system…</h1>}
      </main>
      <div class="toasts" role="status">
        {toast.value && <p class="notice toast">{toast.value}</p>}
      </div>
    </>
  );
}

const designs = [
  { value: "async", label: "Streams", title: "Each service answers from its own data" },
  { value: "sync", label: "Calls", title: "The naive design: services call each other while they answer" },
];

function Switches({ now }: { now: State }) {
  return (
    <div class="switches">
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={now.traffic}
        onClick={single(() => setTraffic(!now.traffic))}
      >
        Demo traffic
      </button>
      <fieldset class="segments" aria-label="Design">
        {designs.map(({ value, label, title }) => (
          <button
            key={value}
            type="button"
            class={value}
            title={title}
            aria-pressed={mode(now) === value}
            onClick={() => setSetting("mode", value)}
          >
            {label} <small>{value}</small>
          </button>
        ))}
      </fieldset>
    </div>
  );
}
