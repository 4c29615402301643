import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { operator, useResource } from "../api.ts";
import { timeOfDay } from "../format.ts";
import { latest } from "../live.ts";
import { query } from "../route.ts";
import type { EventPage, LogEvent } from "../types.ts";
import { Find } from "./Find.tsx";

const pageSize = 50;

interface Props {
  log: string;
  /** Lists only the events about this user or key. */
  about: string;
  /** How often Find was used. */
  finds: number;
  /** An event's id. */
  chosen?: string;
  onFind(typed: string): void;
  onChoose(event: LogEvent): void;
}

export function Events({ log, about, finds, chosen, onFind, onChoose }: Props) {
  const [cursors, setCursors] = useState<string[]>([]);
  useLayoutEffect(() => setCursors([]), [finds, about]);
  const [held, hold] = useState(false);
  const before = cursors.at(-1) ?? "";
  // The list follows the log, but not from under the pointer or while something is open.
  const atRest = !before && !query.value.find && !query.value.key;
  const followed = useRef(0);
  if (atRest && !held) followed.current = latest.value?.time ?? 0;
  const { value: page, problem } = useResource<EventPage>(
    operator`logs/${log}/events?limit=${pageSize}&before=${before}&about=${about}`,
    `${finds} ${followed.current}`,
  );

  return (
    <section class="panel log" aria-label={`The ${log} log`}>
      <Find someKey={page?.events[0]?.key} onFind={onFind} />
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
            <button type="button" aria-pressed={event.id === chosen} onClick={() => onChoose(event)}>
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
      {page && <Remark page={page} about={about} />}
      <div class="pager">
        <button type="button" class="button small" aria-disabled={atRest} onClick={() => onFind("")}>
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
  );
}

function Remark({ page: { events, next }, about }: { page: EventPage; about: string }) {
  if (next && events.length < pageSize) {
    return <p class="note">The search stopped before the log’s first event. Older goes on from there.</p>;
  }
  return events.length ? null : <p class="empty">There are no events{about && ` about ${about}`} here.</p>;
}
