import { useState } from "preact/hooks";
import { Diagram } from "../diagram/Diagram.tsx";
import type { State } from "../types.ts";
import { Charts } from "./Charts.tsx";
import { headline } from "./headline.ts";
import { Probes } from "./Probes.tsx";
import { ProcessDialog } from "./ProcessDialog.tsx";

export function Overview({ now }: { now: State }) {
  const [opened, open] = useState("");
  const process = [now.gateway, now.database, ...now.services].find(({ name }) => name === opened);
  const { tone, title, why } = headline(now);
  return (
    <div class="overview">
      <section class="panel system">
        <div class={`headline ${tone}`} aria-live="polite">
          <h1>{title}</h1>
          <p class="muted">{why}</p>
        </div>
        <Diagram now={now} onOpen={open} />
        {!now.supervised && (
          <p class="note unsupervised">
            There are no buttons to kill or start, because this console is not the parent of the processes.
            Use whatever started them, such as <code>docker compose kill like-1</code>.
          </p>
        )}
      </section>
      <Probes now={now} />
      <Charts now={now} />
      {process && <ProcessDialog process={process} onClose={() => open("")} />}
    </div>
  );
}
