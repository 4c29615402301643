import { Icon } from "../../src/components/Icon.tsx";
import { capital, duration } from "../format.ts";
import { probes as tried } from "../system.ts";
import type { Probe, State } from "../types.ts";

export function Probes({ now }: { now: State }) {
  const probes = tried(now);
  const working = probes.filter((probe) => probe.ok).length;
  return (
    <section class="panel probes" aria-labelledby="probes">
      <div class="panel-head">
        <h2 id="probes">What works right now</h2>
        {probes.length > 0 && (
          <p class={`score ${working < probes.length ? "short" : ""}`}>
            {working} of {probes.length}
          </p>
        )}
      </div>
      {probes.length ? (
        <ul>
          {probes.map((probe) => (
            <Row key={probe.name} probe={probe} />
          ))}
        </ul>
      ) : (
        <p class="empty">
          The probes are signing in their demo accounts, which needs the gateway and friend.
        </p>
      )}
      <p class="note">
        From real requests to{" "}
        {now.supervised ? (
          <a href={now.app} target="_blank" rel="noreferrer">
            the app
          </a>
        ) : (
          "the app"
        )}
        .
      </p>
    </section>
  );
}

function Row({ probe }: { probe: Probe }) {
  return (
    <li class={`probe ${probe.ok ? "works" : "fails"}`} title={probe.problem}>
      <Icon name={probe.ok ? "check" : "close"} />
      <p>
        <span class="what">{capital(probe.name)}</span>
        {!probe.ok && (
          <small>
            <span class="visually-hidden">fails: </span>
            {probe.problem}
          </small>
        )}
      </p>
      {probe.ok && <span class="muted">{duration(probe.millis)}</span>}
    </li>
  );
}
