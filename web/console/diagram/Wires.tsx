import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { latest } from "../live.ts";
import { calls, hue, isOut, logs, type Stream, streams } from "../system.ts";
import type { Sample, State } from "../types.ts";
import { launch } from "./dots.ts";
import type { Layout } from "./layout.ts";
import { Pile, pileDepth } from "./Pile.tsx";

export function Wires({ now, layout }: { now: State; layout: Layout }) {
  const dots = useRef<SVGGElement>(null);
  const sample = latest.value;
  useEffect(() => {
    if (sample && dots.current) replay(dots.current, sample, now, layout);
  }, [sample]);
  useLayoutEffect(() => dots.current?.replaceChildren(), [layout.width, layout.height]); // Their paths have moved.

  const out = new Set([now.gateway, ...now.services].filter(isOut).map(({ name }) => name));
  const cut = (...ends: string[]) => (ends.some((end) => out.has(end)) ? "cut" : "");
  const all = streams(now);
  return (
    <svg class="wires" viewBox={`0 0 ${layout.width} ${layout.height}`} role="img" aria-label={describe(all)}>
      <marker
        id="arrow"
        viewBox="0 0 10 10"
        refX="7"
        refY="5"
        markerUnits="userSpaceOnUse"
        markerWidth="9"
        markerHeight="9"
        orient="auto"
      >
        <path d="M0 0 10 5 0 10z" fill="context-stroke" />
      </marker>
      <g transform={layout.turned ? "matrix(0 1 1 0 0 0)" : undefined}>
        {logs(now).map((log) => (
          <path key={log} class={`lane ${hue(log)}`} d={layout.track(log)} />
        ))}
        {now.services.map(({ name }) => (
          <path key={name} class={`request ${cut("gateway", name)}`} d={layout.request(name)} />
        ))}
        {logs(now).map((log) => (
          <g key={log} class={hue(log)}>
            {all
              .filter((stream) => stream.log === log && stream.reader !== log)
              .map(({ reader }) => (
                <path
                  key={reader}
                  class={`stream ${cut(log)}`}
                  data-stream={`${log}>${reader}`}
                  d={layout.read(log, reader)}
                />
              ))}
            <path class={`stream ${cut(log)}`} d={layout.append(log)} />
            <circle
              class={`station ${cut(log)}`}
              cx={layout.socket(log, log)}
              cy={layout.lane(log)}
              r="5.5"
            />
          </g>
        ))}
        {calls(now).map((call) => (
          <path
            key={call.key}
            class={`call ${call.failing ? "failing" : ""}`}
            data-call={call.key}
            d={layout.call(call)}
          />
        ))}
        <g ref={dots} />
      </g>{" "}
      {all.map((stream) => (
        <Pile key={`${stream.log}>${stream.reader}`} stream={stream} layout={layout} />
      ))}
    </svg>
  );
}

/** Sends a dot for each request, call and event of a sample. */
function replay(layer: SVGGElement, sample: Sample, now: State, layout: Layout): void {
  const send = (path: string, look: string, count = 0) => launch(layer, path, look, count, sample.seconds);
  for (const { name } of now.services) {
    const failed = sample.errors[name] ?? 0;
    send(layout.request(name), "asked", (sample.requests[name] ?? 0) - failed);
    send(layout.request(name), "failed", failed);
  }
  for (const call of calls(now)) {
    const failed = sample.failedCalls[call.key] ?? 0;
    send(layout.call(call), "called", (sample.calls[call.key] ?? 0) - failed);
    send(layout.call(call), "failed", failed);
  }
  for (const log of logs(now)) send(layout.append(log), `event ${hue(log)}`, sample.appended[log]);
  for (const stream of streams(now).filter(({ log, reader }) => log !== reader)) {
    const { log, reader, consumers } = stream;
    const applied = consumers.map(({ name }) => sample.applied[name] ?? 0);
    const path = layout.read(log, reader, pileDepth(stream, layout));
    // What a stopped reader doesn't take still arrives at its pile.
    send(path, `event ${hue(log)}`, stream.stopped ? sample.appended[log] : Math.max(...applied));
  }
}

function describe(all: Stream[]): string {
  const told = all.filter(({ log, reader }) => log !== reader);
  return (
    told.map(({ log, reader, lag }) => `${reader} reads the ${log} log, ${lag} behind.`).join(" ") ||
    "No streams."
  );
}
