import { useState } from "preact/hooks";
import { Heading, ServiceTabs } from "../controls.tsx";
import { query, route, setQuery } from "../route.ts";
import { hue, logs } from "../system.ts";
import type { State } from "../types.ts";
import { Entity } from "./Entity.tsx";
import { Events } from "./Events.tsx";
import { Trace } from "./Journey.tsx";

export function History({ now }: { now: State }) {
  const names = logs(now);
  const log = names.find((name) => name === route.value[1]) ?? names[0];
  return (
    <>
      <Heading
        title="History"
        lead="A log only grows, so every past state can be had again, less what was erased."
      >
        <ServiceTabs label="Logs" view="history" names={names} current={log} />
      </Heading>
      {log ? (
        <Log key={log} now={now} log={log} />
      ) : (
        <p class="panel empty">No service with a log has answered yet.</p>
      )}
    </>
  );
}

/** The address holds what was typed, as `find`, and the chosen event, as `key` with `offset` or `number`. */
function Log({ now, log }: { now: State; log: string }) {
  const { find = "", key, offset, number } = query.value;
  const trace = find.match(/^(?:00-)?([0-9a-f]{32})(?:-[0-9a-f]{16}-..)?$/)?.[1];
  // Each Find begins afresh, even for the same text.
  const [finds, setFinds] = useState(0);
  const [shown, show] = useState<string>();
  const entity = key ?? (trace ? "" : find);

  return (
    <div class={`history ${hue(log)}`}>
      <Events
        log={log}
        about={trace ? "" : find}
        finds={finds}
        chosen={key && shown}
        onFind={(typed) => {
          setQuery({ find: typed.trim().toLowerCase().replace(/^@/, "") });
          setFinds(finds + 1);
        }}
        onChoose={(event) => setQuery({ find, key: event.key, offset: String(event.offset) })}
      />
      <div class="detail">
        {entity ? (
          <Entity
            key={`${finds} ${entity}`}
            now={now}
            log={log}
            entity={entity}
            at={{ offset, number }}
            onShow={show}
            onSlide={(to) => setQuery({ find, key: entity, number: to })}
          />
        ) : trace ? (
          <section class="panel journey">
            <h2>Trace {trace}</h2>
            <Trace id={trace} />
          </section>
        ) : (
          <p class="panel empty">
            Choose an event to see the request that caused it, the consumers that have applied it, and its
            entity’s state at that moment.
          </p>
        )}
      </div>
    </div>
  );
}
