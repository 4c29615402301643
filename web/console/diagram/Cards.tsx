import { plural } from "../../src/text/plural.ts";
import { operator } from "../api.ts";
import { CommandButton, Status } from "../controls.tsx";
import { amount, list } from "../format.ts";
import { rate, sum } from "../live.ts";
import { calls, faultsOf, health, hue, isLate, isOut, streams } from "../system.ts";
import type { Process, State } from "../types.ts";
import { type Box, placed } from "./layout.ts";

interface Props {
  now: State;
  process: Process;
  box: Box;
  onOpen(process: string): void;
}

export function Card({ now, process, box, onOpen }: Props) {
  const [fault, ...more] = faultsOf(now, process.name);
  return (
    <div
      class={`part card ${hue(process.name)} is-${health(process)}`}
      data-part={process.name}
      style={placed(box)}
    >
      <div class="card-head">
        <h2>{process.name}</h2>
        <span class="muted">{Math.round(rate("requests", process.name))}/s</span>
      </div>
      <p class="card-state">
        <Status state={health(process)} />
        <Instances process={process} />
      </p>
      <p class="card-note" title={note(now, process)}>
        {note(now, process)}
      </p>
      <Buttons process={process} onOpen={onOpen} />
      {fault && (
        <p class="fault-flag" title={[fault, ...more].join(", ")}>
          {fault}
          {more.length > 0 && ` +${more.length}`}
        </p>
      )}
    </div>
  );
}

/** The gateway or the database, which all services touch. */
export function Bar({ now, process, box, onOpen }: Props) {
  const requests = sum(now.services.map(({ name }) => rate("requests", name)));
  return (
    <div class={`part bar is-${health(process)}`} data-part={process.name} style={placed(box)}>
      <h2>{process.name}</h2>
      <Status state={health(process)} />
      <Instances process={process} />
      <p class="muted">
        {process === now.gateway
          ? `${plural(Math.round(requests), "request")} a second`
          : "a keyspace for each service"}
      </p>
      <Buttons process={process} onOpen={onOpen} />
    </div>
  );
}

function Instances({ process }: { process: Process }) {
  const label = process.instances.map(({ number, state }) => `instance ${number} is ${state}`).join(", ");
  return (
    <span class="pips" role="img" aria-label={label || "no instance"} title={label}>
      {process.instances.map(({ number, state, addr }) => (
        <span key={`${number} ${addr}`} class={`pip is-${state}`}>
          {process.instances.length < 5 && number}
        </span>
      ))}
    </span>
  );
}

function Buttons({ process, onOpen }: Pick<Props, "process" | "onOpen">) {
  const supervised = process.instances.some((instance) => instance.supervised);
  const action = ({ down: "start", frozen: "thaw" } as Record<string, string>)[health(process)] ?? "kill";
  return (
    <div class="part-buttons">
      {supervised && (
        <CommandButton
          path={operator`processes/${action}/${process.name}`}
          action={action}
          target={process.name}
          look={action === "kill" ? "kill" : "primary"}
        />
      )}
      <button
        type="button"
        class="button small"
        aria-label={`Instances of ${process.name}`}
        title="Instances, and more to do to them"
        onClick={() => onOpen(process.name)}
      >
        {supervised ? "•••" : "Instances"}
      </button>
    </div>
  );
}

function note(now: State, process: Process): string {
  const needed = calls(now).filter(({ from, failing }) => from === process.name && failing);
  const errors = rate("errors", process.name);
  if (isOut(process)) return errors ? "callers get 503" : "";
  if (needed.length) return `needs ${list(needed.map(({ to }) => to))}`;
  if (rate("storeErrors", process.name)) return "its store is failing";
  if (isLate(process.name)) return "too slow";
  if (health(process) === "failing") return `${amount(errors)} errors/s`;
  const sources = streams(now).filter(({ log, reader }) => reader === process.name && log !== reader);
  const lost = sources.filter(({ log }) => now.services.some((other) => other.name === log && isOut(other)));
  if (lost.length) return `fine without ${list(lost.map(({ log }) => log))}`;
  const called = calls(now).filter(({ from }) => from === process.name);
  if (called.length) return `calls ${called.map(({ to }) => to).join(", ")}`;
  return sources.length > 1
    ? `reads ${sources.length} logs`
    : sources.length
      ? `reads ${sources[0]?.log}`
      : "needs no other";
}
