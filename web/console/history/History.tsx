import { useState } from "preact/hooks";
import { operator, useResource } from "../api.ts";
import { Heading, Named } from "../controls.tsx";
import { timeOfDay } from "../format.ts";
import { latest } from "../live.ts";
import { route } from "../route.ts";
import { hue, logs } from "../system.ts";
import type { EventPage, LogEvent, State } from "../types.ts";
import { Entity } from "./Entity.tsx";
import { Journey, Trace } from "./Journey.tsx";

export function History({ now }: { now: State }) {
  const names = logs(now);
  const log = names.find((name) => name === route.value[1]) ?? names[0];
  return (
    <>
      <Heading title="History" lead="Nothing in a log ever changes, so every past state can be had again.">
        <nav class="segments" aria-label="Logs">
          {names.map((name) => (
            <a key={name} href={`#/history/${name}`} aria-current={name === log ? "page" : undefined}>
              <Named name={name} />
            </a>
          ))}
        </nav>
      </Heading>
      {log ? (
        <Log key={log} now={now} log={log} />
      ) : (
        <p class="panel empty">No service with a log has answered yet.</p>
      )}
    </>
  );
}

/** An event, or what was typed: an entity's key or a trace's id. */
type Choice = LogEvent | string;

function Log({ now, log }: { now: State; log: string }) {
  const [choice, choose] = useState<Choice>();
  const [cursors, setCursors] = useState<string[]>([]);
  const [held, hold] = useState(false);
  const before = cursors.at(-1) ?? "";
  // The list follows the log, but not from under the pointer or while one of its events is open.
  const following = !held && !choice && !before;
  const [refresh] = useState({ time: 0 });
  if (following) refresh.time = latest.value?.time ?? 0;
  const { value: page, problem } = useResource<EventPage>(
    operator`logs/${log}/events?limit=50&before=${before}`,
    refresh.time,
  );
  const chosen = typeof choice === "object" ? choice : undefined;

  return (
    <div class={`history ${hue(log)}`}>
      <section class="panel log" aria-label={`The ${log} log`}>
        <form
          class="find"
          onSubmit={(event) => {
            event.preventDefault();
            choose(
              String(new FormData(event.currentTarget).get("find")).trim().toLowerCase().replace(/^@/, ""),
            );
          }}
        >
          <input
            name="find"
            aria-label="An entity’s key, or a trace’s id"
            placeholder="An entity’s key, or a trace’s id"
            autocomplete="off"
          />
          <button type="submit" class="button small">
            Find
          </button>
        </form>
        {problem && <p class="form-error">{problem.sentence}</p>}
        <ul
          class="events"
          onPointerEnter={() => hold(true)}
          onPointerLeave={() => hold(false)}
          onFocusIn={() => hold(true)}
          onFocusOut={() => hold(false)}
        >
          {page?.events.map((event) => (
            <li key={event.id}>
              <button type="button" aria-pressed={event.id === chosen?.id} onClick={() => choose(event)}>
                <span class="offset">
                  {event.partition}:{event.offset}
                </span>
                <strong>{event.type}</strong>
                <span class="key muted">{event.key}</span>
                <time class="muted">{timeOfDay(event.time)}</time>
              </button>
            </li>
          ))}
        </ul>
        {page && !page.events.length && <p class="empty">There are no events here.</p>}
        <div class="pager">
          <button
            type="button"
            class="button small"
            aria-disabled={!choice && !before}
            onClick={() => {
              setCursors([]);
              choose(undefined);
            }}
          >
            Follow the log
          </button>
          <button
            type="button"
            class="button small"
            aria-disabled={!before}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            Newer
          </button>
          <button
            type="button"
            class="button small"
            aria-disabled={!page?.next}
            onClick={() => page?.next && setCursors([...cursors, page.next])}
          >
            Older
          </button>
        </div>
      </section>
      <div class="detail">
        <Detail now={now} log={log} choice={choice} onChoose={choose} />
      </div>
    </div>
  );
}

interface DetailProps {
  now: State;
  log: string;
  choice?: Choice;
  onChoose(event: LogEvent): void;
}

function Detail({ now, log, choice, onChoose }: DetailProps) {
  if (!choice) {
    return (
      <p class="panel empty">
        Choose an event to see the request that caused it, the consumers that have applied it, and its
        entity’s state at that moment.
      </p>
    );
  }
  if (typeof choice === "object") {
    return (
      <>
        <Journey now={now} log={log} event={choice} />
        <Entity key={choice.key} log={log} entity={choice.key} at={choice} onChoose={onChoose} />
      </>
    );
  }
  const trace = choice.match(/^(?:00-)?([0-9a-f]{32})(?:-[0-9a-f]{16}-..)?$/)?.[1];
  return trace ? (
    <section class="panel journey">
      <h2>Trace {trace}</h2>
      <Trace id={trace} />
    </section>
  ) : (
    <Entity key={choice} log={log} entity={choice} onChoose={onChoose} />
  );
}
