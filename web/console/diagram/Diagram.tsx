import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { amount } from "../format.ts";
import { sum } from "../live.ts";
import { hue, logs, mode } from "../system.ts";
import type { State } from "../types.ts";
import { Bar, Card } from "./Cards.tsx";
import { Layout, placed, rem, unitsIn } from "./layout.ts";
import { Wires } from "./Wires.tsx";

/** The wires are SVG. The boxes over them are HTML, so that their buttons are real ones. */
export function Diagram({ now, onOpen }: { now: State; onOpen(process: string): void }) {
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(innerWidth);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const layout = new Layout(now, unitsIn(room));
  return (
    <>
      <div class="diagram" ref={frame}>
        <div
          class={`canvas ${layout.turned ? "turned" : ""}`}
          style={{ width: rem(layout.width), height: rem(layout.height) }}
        >
          <Wires now={now} layout={layout} />
          <Bar now={now} process={now.gateway} box={layout.gateway} onOpen={onOpen} />
          {now.services.map((process) => (
            <Card
              key={process.name}
              now={now}
              process={process}
              box={layout.card(process.name)}
              onOpen={onOpen}
            />
          ))}
          {logs(now).map((log) => (
            <p key={log} class={`lane-name ${hue(log)}`} style={placed(layout.laneName(log))}>
              <span class="lane-title">{log} log</span> <span class="muted">{length(now, log)}</span>
            </p>
          ))}
          {now.database.instances.length > 0 && (
            <Bar now={now} process={now.database} box={layout.database} onOpen={onOpen} />
          )}
        </div>
      </div>
      <ul class="legend" aria-hidden="true">
        <li class="key-request">a request</li>
        <li class="key-event">an event</li>
        <li class="key-pile">events that wait for a reader</li>
        {mode(now) === "sync" && <li class="key-call">a call that the response waits for</li>}
      </ul>
    </>
  );
}

function length(now: State, log: string): string {
  const heads = Object.values(now.heads[log] ?? {});
  return heads.length ? amount(sum(heads)) : "";
}
