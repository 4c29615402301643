import { list } from "./format.ts";
import { serviceOf } from "./system.ts";
import type { Process, State, Verdict } from "./types.ts";

export interface Verification {
  time: string;
  verdicts: Verdict[];
  /** A sentence for each service with read models that no verdict covers. */
  leftOut: string[];
}

/** The gateway asks only the instances that it lists, but the console also knows those that are frozen or down. */
export function verificationOf(now: State, verdicts: Verdict[]): Verification {
  const leftOut = now.services.flatMap((service) => leftOutOf(now, service, verdicts));
  return { time: new Date().toISOString(), verdicts, leftOut };
}

/** A service with no log has a copy of its read models in each instance. The others share theirs. */
function leftOutOf(now: State, { name, instances }: Process, verdicts: Verdict[]): string[] {
  const models = now.consumers.filter((consumer) => serviceOf(consumer) === name).length;
  const own = verdicts.filter((verdict) => verdict.name.split("/")[0] === name);
  const missing = models * instances.length - own.length;
  // A verdict that is named after a service or an instance says by itself that it didn't respond.
  const reported = own.some((verdict) => /^[^/]+(\/\d+)?$/.test(verdict.name));
  if (name in now.heads || missing <= 0 || reported) return [];
  const away = instances.filter(({ state }) => state !== "up");
  const reason =
    list(away.map(({ number, state }) => `${name}/${number} was ${state}`)) || "not all of them were ready";
  return [`Left out: ${missing} of ${name}. Each instance has its own, and ${reason}.`];
}
