import { plural } from "../../src/text/plural.ts";
import { operator } from "../api.ts";
import { amount, list } from "../format.ts";
import { rate, sum } from "../live.ts";
import { OrderButton, Status } from "../parts.tsx";
import { calls, faultsOf, health, hue, isOut, streams } from "../system.ts";
import type { Part, State } from "../types.ts";
import { type Box, placed } from "./layout.ts";

interface Props {
  now: State;
  part: Part;
  box: Box;
  onOpen(part: string): void;
}

export function Card({ now, part, box, onOpen }: Props) {
  const [fault, ...more] = faultsOf(now, part.name);
  return (
    <div class={`part card ${hue(part.name)} is-${health(part)}`} data-part={part.name} style={placed(box)}>
      <div class="card-head">
        <h2>{part.name}</h2>
        <span class="muted">{Math.round(rate("requests", part.name))}/s</span>
      </div>
      <p class="card-state">
        <Status state={health(part)} />
        <Instances part={part} />
      </p>
      <p class="card-note">{note(now, part)}</p>
      <Buttons part={part} onOpen={onOpen} />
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
export function Bar({ now, part, box, onOpen }: Props) {
  const requests = sum(now.services.map(({ name }) => rate("requests", name)));
  return (
    <div class={`part bar is-${health(part)}`} data-part={part.name} style={placed(box)}>
      <h2>{part.name}</h2>
      <Status state={health(part)} />
      <Instances part={part} />
      <p class="muted">
        {part === now.gateway
          ? `${plural(Math.round(requests), "request")} a second`
          : "a keyspace for each service"}
      </p>
      <Buttons part={part} onOpen={onOpen} />
    </div>
  );
}

function Instances({ part }: { part: Part }) {
  const label = part.instances.map(({ number, state }) => `instance ${number} is ${state}`).join(", ");
  return (
    <span class="pips" role="img" aria-label={label || "no instance"} title={label}>
      {part.instances.map(({ number, state, addr }) => (
        <span key={`${number} ${addr}`} class={`pip is-${state}`}>
          {part.instances.length < 5 && number}
        </span>
      ))}
    </span>
  );
}

function Buttons({ part, onOpen }: Pick<Props, "part" | "onOpen">) {
  const supervised = part.instances.some((instance) => instance.supervised);
  const action = ({ down: "start", frozen: "thaw" } as Record<string, string>)[health(part)] ?? "kill";
  return (
    <div class="part-buttons">
      {supervised && (
        <OrderButton
          path={operator`processes/${action}/${part.name}`}
          action={action}
          target={part.name}
          look={action === "kill" ? "kill" : "primary"}
        />
      )}
      <button
        type="button"
        class="button small"
        aria-label={`Instances of ${part.name}`}
        title="Instances, and more to do to them"
        onClick={() => onOpen(part.name)}
      >
        {supervised ? "•••" : "Instances"}
      </button>
    </div>
  );
}

function note(now: State, part: Part): string {
  const needed = calls(now).filter(({ from, failing }) => from === part.name && failing);
  const errors = rate("errors", part.name);
  if (isOut(part)) return errors ? "callers get 503" : "";
  if (needed.length) return `needs ${list(needed.map(({ to }) => to))}`;
  if (rate("storeErrors", part.name)) return "its store is failing";
  if (health(part) === "failing") return `${amount(errors)} errors/s`;
  const sources = streams(now).filter(({ log, reader }) => reader === part.name && log !== reader);
  const lost = sources.filter(({ log }) => now.services.some((other) => other.name === log && isOut(other)));
  if (lost.length) return `fine without ${list(lost.map(({ log }) => log))}`;
  const called = calls(now).filter(({ from }) => from === part.name);
  if (called.length) return `calls ${called.map(({ to }) => to).join(", ")}`;
  return sources.length > 2
    ? `reads ${sources.length} logs`
    : sources.length
      ? `reads ${sources.map(({ log }) => log).join(", ")}`
      : "needs no other";
}
