// What the state means: which processes are in trouble, and what joins them.

import { latest, rate, samples, state } from "./live.ts";
import type { Consumer, Probe, Process, State } from "./types.ts";

/** "failing" is a process that is up, and responds with errors or too late. */
export type Health = "up" | "starting" | "frozen" | "down" | "failing";

export function health({ name, instances }: Process): Health {
  const some = (wanted: string) => instances.some((instance) => instance.state === wanted);
  if (some("up")) return failing(name) || isLate(name) ? "failing" : "up";
  return some("starting") ? "starting" : some("frozen") ? "frozen" : "down";
}

/** Errors count only once the process has been seen up for a whole window: before that they were its outage's. */
function failing(name: string): boolean {
  const recent = samples.value.slice(-3).filter((sample) => sample.time > (lastOut.get(name) ?? 0) + 1500);
  return rate("errors", name, recent) > 0.05 * rate("requests", name, recent);
}

/** A request that is given up gets no status, so only the probes show this. */
export function isLate(name: string): boolean {
  return state.value?.probes?.some(({ service, late }) => late && service === name) ?? false;
}

/** Whether it was out so lately that the last round of probes may have met it so. */
export function isJustBack(process: Process): boolean {
  return !isOut(process) && (latest.value?.time ?? 0) - (lastOut.get(process.name) ?? -Infinity) < 4000;
}

/** The probes that were tried in the last round. */
export function probes(now: State): Probe[] {
  return now.probes?.filter(({ problem }) => !problem?.startsWith("not tried")) ?? [];
}

const lastOut = new Map<string, number>();

state.subscribe((now) => {
  for (const { name, instances } of now?.services ?? []) {
    if (!instances.some((instance) => instance.state === "up"))
      lastOut.set(name, now?.samples.at(-1)?.time ?? 0);
  }
});

export function isOut(process: Process): boolean {
  return !["up", "failing"].includes(health(process));
}

export function mode(now: State): string {
  return now.settings?.values.mode ?? "async";
}

/** The faults that are on for a service, as in "slow 200ms". Its own setting goes before the common one. */
export function faultsOf({ settings }: State, service: string): string[] {
  return (settings?.kinds ?? []).flatMap(({ name, default: usual }) => {
    const value = settings?.values[`${service}.${name}`] ?? settings?.values[name] ?? usual;
    return usual === "off" && value !== usual ? [`${name} ${value}`] : [];
  });
}

/** The kinds of fault that are on for any service. */
export function faults(now: State): string[] {
  const all = now.services.flatMap(({ name }) => faultsOf(now, name));
  return [...new Set(all.map((fault) => fault.replace(/ .*/, "")))];
}

export function serviceOf(consumer: Consumer): string {
  return consumer.name.split("/")[0] ?? "";
}

/** Less lag than this is only the moment between asking the producer and asking the reader. */
export const notableLag = 8;

export function lagOf(consumer: Consumer): number | undefined {
  return latest.value?.lag[consumer.name];
}

/** All that one service reads of one log. */
export interface Stream {
  log: string;
  reader: string;
  consumers: Consumer[];
  lag: number;
  /** The state of a consumer that has stopped applying events, if one has. */
  stopped?: string;
}

export function streams(now: State): Stream[] {
  return now.services.flatMap(({ name: reader }) =>
    logs(now).flatMap((log) => {
      const consumers = now.consumers.filter((c) => c.log === log && serviceOf(c) === reader);
      const lag = Math.max(...consumers.map((consumer) => lagOf(consumer) ?? 0));
      const stopped = consumers.find((c) => ["down", "paused", "failing"].includes(c.state))?.state;
      return consumers.length ? [{ log, reader, consumers, lag, stopped }] : [];
    }),
  );
}

export function logs(now: State): string[] {
  const names = now.services.map((service) => service.name);
  return names.filter((name) => name in now.heads || now.consumers.some((consumer) => consumer.log === name));
}

/** One service asking another while it answers, as only mode sync has it. */
export interface Call {
  key: string;
  from: string;
  to: string;
  failing: boolean;
}

export function calls(now: State): Call[] {
  if (mode(now) !== "sync") return [];
  const keys = new Set(samples.value.flatMap((sample) => Object.keys(sample.calls)));
  return [...keys].sort().map((key) => {
    const [from = "", to = ""] = key.split(">");
    // Probes that time out come three seconds apart.
    return { key, from, to, failing: rate("failedCalls", key, samples.value.slice(-4)) > 0 };
  });
}

/** The class that gives an element a service's colour, as --hue. */
export function hue(name: string): string {
  const index = state.peek()?.services.findIndex((service) => service.name === name) ?? -1;
  return index < 0 ? "hue-plain" : `hue-${index % 8}`;
}
