import { Icon } from "../../src/components/Icon.tsx";
import { microseconds } from "../../src/text/time.ts";
import { operator, useResource } from "../api.ts";
import { Named } from "../controls.tsx";
import { duration } from "../format.ts";
import { latest } from "../live.ts";
import { hue } from "../system.ts";
import type { Consumer, LogEvent, Span, State } from "../types.ts";

/** One request, from the gateway through its event to each consumer. */
export function Journey({ now, log, event }: { now: State; log: string; event: LogEvent }) {
  const trace = event.traceparent?.split("-")[1];
  return (
    <section class="panel journey">
      <h2>
        The path of {event.type} at {event.partition}:{event.offset}
      </h2>
      {trace ? <Trace id={trace} /> : <p class="note">This event carries no trace.</p>}
      <h3>By their stored offsets</h3>
      <ul class="readers">
        {now.consumers
          .filter((consumer) => consumer.log === log)
          .map((consumer) => {
            const word = progress(consumer, event);
            return (
              <li key={consumer.name} class={word}>
                <Icon name={word === "applied" ? "check" : "clock"} />
                {consumer.name} <span class="muted">{word}</span>
              </li>
            );
          })}
      </ul>
    </section>
  );
}

/** Spans are soon forgotten, but a stored offset says for good whether an event was applied. */
function progress({ offsets, details }: Consumer, event: LogEvent): string {
  if (details?.skipped?.some(({ id }) => id === event.id)) return "skipped";
  if (!offsets) return "unknown";
  return (offsets[event.partition] ?? 0) >= event.offset ? "applied" : "pending";
}

export function Trace({ id }: { id: string }) {
  // Asked again and again, as a consumer that was behind adds its span late.
  const { value: spans, problem } = useResource<Span[]>(operator`traces/${id}`, latest.value?.time);
  if (!spans?.length) {
    const gone = spans || problem?.status === 404;
    return (
      <p class="note">
        {gone
          ? "No process remembers this request: each keeps only its latest spans, in memory, and none that OTEL_TRACES_SAMPLER leaves out."
          : problem?.sentence}
      </p>
    );
  }
  const begin = Math.min(...spans.map(startOf));
  const total = Math.max(0.001, ...spans.map((span) => startOf(span) + span.millis - begin));
  const percent = (millis: number) => `${(100 * millis) / total}%`;
  const consumed = spans.some(({ kind }) => kind === "consumer");
  const request = spans.find(({ service }) => consumed && service === "gateway");
  return (
    <>
      <ol
        class="waterfall"
        style={{ "--answered": request && percent(startOf(request) + request.millis - begin) }}
      >
        {nested(spans).map(({ span, depth }) => (
          <li
            key={span.id}
            data-kind={span.kind}
            class={`${hue(span.service)} ${span.error ? "failed" : ""}`}
          >
            <span
              class="span-name"
              style={{ paddingLeft: `${Math.min(depth, 6) * 0.7}rem` }}
              title={span.name}
            >
              <Named name={span.service} /> <span class="muted">{span.name}</span>
            </span>
            <span class="track" title={`Began after ${duration(startOf(span) - begin)}`}>
              <span style={{ marginLeft: percent(startOf(span) - begin), width: percent(span.millis) }} />
            </span>
            <span class="muted">{duration(span.millis)}</span>
            {span.error && <span class="error">{span.error}</span>}
          </li>
        ))}
      </ol>
      {request && (
        <p class="note answered">
          The caller had its response after {duration(request.millis)}, and waited for no consumer.
        </p>
      )}
    </>
  );
}

function startOf(span: Span): number {
  return microseconds(span.start) / 1000;
}

/** Puts each span after its parent. One whose parent is forgotten stands by itself. */
function nested(spans: Span[]): { span: Span; depth: number }[] {
  const left = new Set(spans.toSorted((a, b) => startOf(a) - startOf(b)));
  const take = (belongs: (span: Span) => boolean, depth: number): { span: Span; depth: number }[] =>
    [...left].filter(belongs).flatMap((span) => {
      left.delete(span);
      return [{ span, depth }, ...take(({ parent }) => parent === span.id, depth + 1)];
    });
  return take(({ parent }) => !spans.some(({ id }) => id === parent), 0);
}
