import { useEffect, useRef, useState } from "preact/hooks";
import { operator, useResource } from "../api.ts";
import type { EntityState, State } from "../types.ts";
import { Journey } from "./Journey.tsx";

interface Props {
  now: State;
  log: string;
  entity: string;
  /** Names the event as of which the state is shown. With neither, it is the latest. */
  at: { offset?: string; number?: string };
  onShow(eventId?: string): void;
  onSlide(number: string): void;
}

export function Entity({ now, log, entity, at, onShow, onSlide }: Props) {
  // Browsers limit how often the address may change, so it gets the number only when the slider is let go.
  const [dragged, drag] = useState<string>();
  const number = dragged ?? at.number;
  const path = operator`logs/${log}/state?key=${entity}`;
  const asOf = number ? ["number", number] : at.offset && ["offset", at.offset];
  const present = useResource<EntityState>(path, at.offset);
  const { value, problem } = useResource<EntityState>(asOf ? `${path}&${new URLSearchParams([asOf])}` : path);
  // The last state stays while the next one loads, so that sliding doesn't flicker.
  const last = useRef(value);
  last.current = value ?? (problem ? undefined : last.current);
  const shown = last.current;
  const event = shown?.events.at(-1);
  useEffect(() => onShow(event?.id), [event?.id]);
  const total = Math.max(present.value?.number ?? 0, shown?.number ?? 0);

  return (
    <>
      <section class="panel entity">
        <h2>
          State of <code>{entity}</code>
        </h2>
        {problem && <p class="form-error">{problem.sentence}</p>}
        {shown && !event && (
          <p class="empty">
            The {log} log has no entity with this key. Choose one of the events about it, if there are any.
          </p>
        )}
        {event && total > 1 && (
          <label class="scrubber">
            <span class="muted">
              As of event {shown?.number} of {total}
            </span>
            <input
              type="range"
              min={1}
              max={total}
              value={number ?? shown?.number}
              onInput={({ currentTarget }) => drag(currentTarget.value)}
              onChange={({ currentTarget }) => {
                onSlide(currentTarget.value);
                drag(undefined);
              }}
            />
          </label>
        )}
        {event && (
          <div class="fold">
            <div>
              <h3>
                {event.type} at {event.partition}:{event.offset}
                {event.erased && ", with its personal fields erased"}
              </h3>
              <pre class="prose data">{JSON.stringify(event.data, null, 2)}</pre>
            </div>
            <div>
              <h3>The state after it</h3>
              <pre class="prose state">{JSON.stringify(shown?.state, null, 2)}</pre>
            </div>
          </div>
        )}
      </section>
      {/* It comes second, because its height changes with each event, which would move the slider. */}
      {event && <Journey now={now} log={log} event={event} />}
    </>
  );
}
