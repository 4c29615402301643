import { useState } from "preact/hooks";
import { Confirm } from "../src/components/Dialog.tsx";
import { plural } from "../src/text/plural.ts";
import { command, operator, pending } from "./api.ts";
import { CommandButton, Heading, Named, ServiceTabs, Status } from "./controls.tsx";
import { amount, dayAndTime, timeOfDay } from "./format.ts";
import { latest, rate, samples } from "./live.ts";
import { route } from "./route.ts";
import { hue, lagOf, notableLag, serviceOf } from "./system.ts";
import type { Consumer, Failure, Offsets, State, Verdict } from "./types.ts";
import { Verified } from "./Verified.tsx";
import { type Verification, verificationOf } from "./verification.ts";

export function Consumers({ now }: { now: State }) {
  const [verification, setVerification] = useState<Verification>();
  const verifying = pending.value.has(operator`verify`);
  const of = (service: string) => now.consumers.filter((consumer) => serviceOf(consumer) === service);
  const services = now.services.map(({ name }) => name).filter((name) => of(name).length > 0);
  const chosen = services.find((name) => name === route.value[1]) ?? "";
  const verify = async () => {
    if (verifying) return;
    setVerification(undefined);
    const verdicts = await command<Verdict[]>("POST", operator`verify`);
    if (verdicts) setVerification(verificationOf(now, verdicts));
  };
  return (
    <>
      <Heading
        title="Consumers"
        lead="A projection folds a log into tables, and a reactor acts on its events. Pause one: reads go on, and nothing is lost."
      >
        <button type="button" class="button" aria-disabled={verifying} onClick={verify}>
          {verifying ? "Verifying…" : "Verify against the logs"}
        </button>
      </Heading>
      <div role="status">{verification && <Verified {...verification} />}</div>
      <ServiceTabs label="Services" view="consumers" names={["", ...services]} current={chosen} />
      <ul class="panel consumers">
        <li class="consumer columns" aria-hidden="true">
          <span>Consumer</span>
          <span>State</span>
          <span>Lag</span>
          <span>Stored offset of each partition, and its owner</span>
        </li>
        {(chosen ? of(chosen) : services.flatMap(of)).map((consumer) => (
          <Row key={consumer.name} now={now} consumer={consumer} />
        ))}
      </ul>
    </>
  );
}

function Row({ now, consumer }: { now: State; consumer: Consumer }) {
  const [skipping, setSkipping] = useState(false);
  const { name, log, state, details = {} } = consumer;
  const own = name.slice(name.indexOf("/") + 1);
  const path = (action: string) => operator`consumers/${action}/${serviceOf(consumer)}/${own}`;
  const keepsUp = ["running", "catching-up"].includes(state) && (lagOf(consumer) ?? 0) < notableLag;
  const toggle = state === "paused" ? "resume" : "pause";
  return (
    <li class="consumer" data-consumer={name}>
      <div>
        <h2>
          <span class="muted">{serviceOf(consumer)}/</span>
          {own}
        </h2>
        <p class="note">
          <Named name={log}>{log} log</Named>
          {details.kind && ` · ${details.kind}`}
          {Boolean(details.generation) && ` · generation ${details.generation}`}
        </p>
      </div>
      <div>
        <Status state={keepsUp ? "running" : state} />
        <p class="note">{amount(rate("applied", name))} events/s</p>
      </div>
      <div class={`lag ${hue(log)}`}>
        <p>
          <span class="visually-hidden">Lag: </span>
          <strong>{lagOf(consumer)?.toLocaleString() ?? "?"}</strong>
        </p>
        <Sparkline name={name} />
      </div>
      <Partitions heads={now.heads[log] ?? {}} consumer={consumer} keepsUp={keepsUp} />
      <div class="actions">
        {details.controllable && state !== "down" && (
          <>
            {details.failing?.some(({ id }) => id) && (
              <button
                type="button"
                class="button small danger"
                aria-label={`Skip for ${name}`}
                onClick={() => setSkipping(true)}
              >
                Skip
              </button>
            )}
            <CommandButton
              path={path(toggle)}
              action={toggle}
              target={name}
              look={state === "paused" ? "primary" : ""}
            />
            <CommandButton path={path("rebuild")} action="rebuild" target={name} />
          </>
        )}
      </div>
      <Remarks consumer={consumer} keepsUp={keepsUp} />
      {skipping && (
        <Confirm
          title="Skip the failing events?"
          action="Skip"
          danger
          onClose={() => setSkipping(false)}
          onConfirm={() => command("POST", path("skip"))}
        >
          <p>{name} will go on without them, and keep the skip on record.</p>
          {details.failing?.map(
            ({ id, error }) =>
              id && (
                <p key={id} class="note error prose">
                  {error}
                </p>
              ),
          )}
        </Confirm>
      )}
    </li>
  );
}

interface PartitionsProps {
  heads: Offsets;
  consumer: Consumer;
  keepsUp: boolean;
}

function Partitions({ heads, consumer: { log, offsets, details, state }, keepsUp }: PartitionsProps) {
  const owner = (partition: string) =>
    details?.controllable === false ? "each instance" : details?.owners?.[partition];
  return (
    <ul class={`partitions ${hue(log)}`}>
      {Object.keys({ ...heads, ...offsets }).map((partition) => {
        const offset = offsets ? (offsets[partition] ?? 0) : undefined;
        const behind = offset === undefined || keepsUp ? 0 : Math.max(0, (heads[partition] ?? 0) - offset);
        return (
          <li key={partition} class={behind ? "behind" : undefined} title={`Partition ${partition}`}>
            <span>
              {offset?.toLocaleString() ?? "?"}
              {behind > 0 && <small> +{amount(behind)}</small>}
            </span>
            <small class="muted">{(state !== "down" && owner(partition)) || "–"}</small>
          </li>
        );
      })}
    </ul>
  );
}

function Remarks({ consumer: { details = {}, state }, keepsUp }: { consumer: Consumer; keepsUp: boolean }) {
  const { rebuild, failing, skipped, lastError, error, restarted, generation = 0 } = details;
  // An error that has passed is of use only while it may explain a lag.
  const explains = lastError && !keepsUp && (latest.value?.time ?? 0) - Date.parse(lastError.time) < 30_000;
  return (
    <ul class="remarks">
      {restarted && <Restarted failure={restarted} over={rebuild?.generation !== restarted.generation + 1} />}
      {rebuild && (
        <li>
          Filling generation {rebuild.generation}
          {rebuild.generation > generation && " while this one serves"}: {plural(rebuild.lag, "event")} to go.
        </li>
      )}
      {failing?.map((failure) => (
        <li key={`${failure.generation} ${failure.partition}`} class="error">
          {failure.error}
        </li>
      ))}
      {skipped?.map((skip) => (
        <li key={skip.id}>
          Skipped at {timeOfDay(skip.time)}: {skip.error}
        </li>
      ))}
      {!failing?.length && error && state !== "running" && <li class="error">{error}</li>}
      {!failing?.length && !error && explains && (
        <li>
          Last error, at {timeOfDay(lastError.time)}: {lastError.error}
        </li>
      )}
    </ul>
  );
}

function Restarted({ failure: { time, error }, over }: { failure: Failure; over: boolean }) {
  return (
    <li class={over ? "restarted" : "restarting"}>
      {over ? "Started" : "Starting"} again from the first event, {over ? "at" : "since"} {dayAndTime(time)},
      because its log had lost events that it had read. Cause: {error}.
    </li>
  );
}

function Sparkline({ name }: { name: string }) {
  const lags = samples.value.slice(-60).map((sample) => sample.lag[name] ?? 0);
  const top = Math.max(20, ...lags);
  const points = lags
    .map((lag, i) => `${60 - lags.length + i} ${(100 - (100 * lag) / top).toFixed(1)}`)
    .join("L");
  return (
    <svg class="spark" viewBox="0 0 59 100" preserveAspectRatio="none" aria-hidden="true">
      <path class="grid" d="M0 100H59" />
      <path class="area" d={`M${60 - lags.length} 100L${points}V100z`} />
      <path class="line" d={`M${points}`} />
    </svg>
  );
}
