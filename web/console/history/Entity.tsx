import { useRef } from "preact/hooks";
import { operator, useResource } from "../api.ts";
import type { EntityState, LogEvent } from "../types.ts";

interface Props {
  log: string;
  entity: string;
  /** The event as of which the state is shown. Without one it is the present state. */
  at?: LogEvent;
  onChoose(event: LogEvent): void;
}

export function Entity({ log, entity, at, onChoose }: Props) {
  const path = operator`logs/${log}/state?key=${entity}`;
  const present = useResource<EntityState>(path);
  const { value, problem } = useResource<EntityState>(at ? `${path}&offset=${at.offset}` : path);
  // The last state stays while the next one loads, so that sliding doesn't flicker.
  const shown = useRef(value);
  shown.current = value ?? (problem ? undefined : shown.current);

  // The slider has the entity's last events, or those up to the chosen one if that is older.
  const has = (events?: LogEvent[]) => events?.some(({ id }) => !at || id === at.id);
  const range = useRef<LogEvent[]>([]);
  if (!has(range.current) || has(present.value?.events)) {
    range.current = [present.value?.events, value?.events].find(has) ?? [];
  }
  const events = range.current;
  const index = at ? events.findIndex(({ id }) => id === at.id) : events.length - 1;
  const event = at ?? events[index];

  return (
    <section class="panel entity">
      <h2>
        State of <code>{entity}</code>
      </h2>
      {problem && <p class="form-error">{problem.sentence}</p>}
      {value && !event && <p class="empty">The {log} log has no event with this key.</p>}
      {events.length > 1 && (
        <label class="scrubber">
          <span class="muted">
            As of event {index + 1} of {events.length}
          </span>
          <input
            type="range"
            max={events.length - 1}
            value={index}
            onInput={({ currentTarget }) => onChoose(events[currentTarget.valueAsNumber] as LogEvent)}
          />
        </label>
      )}
      {event && (
        <div class="fold">
          <div>
            <h3>
              {event.type} at {event.partition}:{event.offset}
            </h3>
            <pre class="prose data">{JSON.stringify(event.data, null, 2)}</pre>
          </div>
          <div>
            <h3>The state after it</h3>
            <pre class="prose state">{JSON.stringify(shown.current?.state, null, 2)}</pre>
          </div>
        </div>
      )}
    </section>
  );
}
