import { list } from "../format.ts";
import { calls, faults, health, isJustBack, isLate, isOut, mode, probes, streams } from "../system.ts";
import type { Process, State } from "../types.ts";

interface Headline {
  tone: "good" | "unknown" | "contained" | "bad";
  title: string;
  why: string;
}

/**
 * Says in a sentence what works, and why. The probes decide what works; the processes, calls and
 * consumers explain it. So it is good only when every probe has just succeeded.
 */
export function headline(now: State): Headline {
  const worst = foundations(now) ?? services(now) ?? instances(now);
  const held = heldConsumers(now);
  if (worst) return held ? { ...worst, why: `${worst.why} Also, ${held}.` } : worst;
  if (!held) return allWell(now);
  return {
    tone: "contained",
    title: held,
    why: "Reads go on from what was already applied. The events wait in the log, and none is lost.",
  };
}

function foundations(now: State): Headline | undefined {
  if (isOut(now.gateway)) {
    return {
      tone: "bad",
      title: `The gateway is ${health(now.gateway)}, so no request gets in`,
      why: "Services keep their last list of each other, so the streams stay open. This console asks them directly.",
    };
  }
  if (now.database.instances.length && isOut(now.database)) {
    return {
      tone: "bad",
      title: `The database is ${health(now.database)}`,
      why: "Writes get a quick 503. The processes stay up, and recover by themselves when it returns.",
    };
  }
  return undefined;
}

function services(now: State): Headline | undefined {
  const tried = probes(now);
  const failed = tried.filter(({ ok }) => !ok);
  const troubled = now.services.filter(
    (process) => health(process) !== "up" || failed.some(({ service }) => service === process.name),
  );
  if (!troubled.length) return undefined;

  if (troubled.every(isJustBack)) {
    return {
      tone: "unknown",
      title: `${names(troubled)} just came back`,
      why: "The probes are trying again.",
    };
  }
  const hint = faults(now).length
    ? "A fault is on: the Faults view has it."
    : "The probes say which requests fail.";
  if (failed.length && failed.length === tried.length) {
    return { tone: "bad", title: `Nothing works: ${subject(troubled)}`, why: hint };
  }
  const victims = now.services.filter((process) => isVictim(now, process, troubled));
  if (victims.length) {
    const causes = troubled.filter((process) => !victims.includes(process));
    return {
      tone: "bad",
      title: `${subject(causes) || "Calls are failing"}, and the failure has spread to ${names(victims)}`,
      why: "A service that calls another while it answers fails with it. Switch to Streams, and the failure stops.",
    };
  }
  const stopsThere = troubled.every(isOut) || (troubled.length === 1 && isLate(troubled[0]?.name ?? ""));
  if (!stopsThere || !tried.length) return { tone: "bad", title: subject(troubled), why: hint };
  return {
    tone: "contained",
    title: `${subject(troubled)}, and the failure stops there`,
    why: troubled.every(isOut) ? survival(now, troubled) : hint,
  };
}

/** A victim is up, but calls a service that is out, or fails along with one that it calls. */
function isVictim(now: State, process: Process, troubled: Process[]): boolean {
  const needed = troubled.filter(({ name }) =>
    calls(now).some(({ from, to }) => from === process.name && to === name),
  );
  return !isOut(process) && needed.some((callee) => isOut(callee) || troubled.includes(process));
}

function instances(now: State): Headline | undefined {
  const missing = [now.gateway, ...now.services, now.database].flatMap(({ name, instances }) =>
    instances
      .filter(({ state }) => state !== "up")
      .map(({ number, state }) => `${name}/${number} is ${state}`),
  );
  if (!missing.length) return undefined;
  return { tone: "contained", title: list(missing), why: "The other instances have taken over the work." };
}

function heldConsumers(now: State): string {
  const held = now.consumers.filter(({ state }) => ["paused", "failing"].includes(state));
  return list(held.map(({ name, state }) => `${name} is ${state}`));
}

function allWell(now: State): Headline {
  if (!probes(now).length) {
    return {
      tone: "unknown",
      title: "All is up, but nothing has been tried yet",
      why: "The probes will say what works once their demo accounts are signed in.",
    };
  }
  if (mode(now) === "sync") {
    return {
      tone: "good",
      title: "All works, but services now call each other while they answer",
      why: "This is the naive design. Take friend down, and watch the failure travel back along the calls.",
    };
  }
  return {
    tone: "good",
    title: "Each service answers from its own data",
    why: `They share only streams of events. ${now.traffic ? "Take" : "Turn on demo traffic, take"} one down, and watch the others carry on.`,
  };
}

function survival(now: State, out: Process[]): string {
  const isDown = (name: string) => out.some((process) => process.name === name);
  const crossing = streams(now).filter(({ log, reader }) => isDown(log) !== isDown(reader));
  const readers = unique(crossing.filter(({ log }) => isDown(log)).map(({ reader }) => reader));
  const waiting = unique(crossing.filter(({ reader }) => isDown(reader)).map(({ reader }) => reader));
  const reasons = [
    readers.length &&
      `${list(readers)} ${readers.length > 1 ? "answer from their own copies" : "answers from its own copy"} of that data.`,
    waiting.length && `Events for ${list(waiting)} wait in the logs, to be read from the stored offsets.`,
  ];
  return reasons.filter(Boolean).join(" ") || "No other service needs it in order to answer.";
}

/** "friend is down; chirp and like are too slow". */
function subject(processes: Process[]): string {
  const clauses = unique(processes.map(trouble)).map((kind) => {
    const some = processes.filter((process) => trouble(process) === kind);
    return `${names(some)} ${some.length > 1 ? "are" : "is"} ${kind}`;
  });
  return clauses.join("; ");
}

function trouble(process: Process): string {
  return isOut(process) ? health(process) : isLate(process.name) ? "too slow" : "failing";
}

function names(processes: Process[]): string {
  return list(processes.map(({ name }) => name).sort());
}

function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}
