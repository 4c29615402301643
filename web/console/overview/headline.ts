import { list } from "../format.ts";
import { calls, faults, health, isOut, mode, streams } from "../system.ts";
import type { Process, State } from "../types.ts";

interface Headline {
  tone: "good" | "contained" | "bad";
  title: string;
  why: string;
}

/** Says in a sentence what the diagram shows, and why. Each claim rests on what was just measured. */
export function headline(now: State): Headline {
  const out = now.services.filter(isOut);
  const failing = now.services.filter((service) => health(service) === "failing").map(({ name }) => name);
  const broken = calls(now).filter(({ to, failing }) => failing || out.some(({ name }) => name === to));
  const callers = unique(broken.map(({ from }) => from));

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
  if (callers.length) {
    return {
      tone: "bad",
      title: `${out.length ? subject(out) : "Calls are failing"}, and the failure has spread to ${list(callers)}`,
      why: "A service that calls another while it answers fails with it. Switch to Streams, and the failure stops.",
    };
  }
  if (failing.length) {
    return {
      tone: "bad",
      title: `${out.length ? `${subject(out)}, and ` : ""}${list(failing)} ${failing.length > 1 ? "answer" : "answers"} with errors`,
      why: faults(now).length
        ? "A fault is on: the Faults view has it."
        : "The probes say which requests fail.",
    };
  }
  if (out.length)
    return {
      tone: "contained",
      title: `${subject(out)}, and the failure stops there`,
      why: survival(now, out),
    };

  const missing = [...now.services, now.database].flatMap(({ name, instances }) =>
    instances
      .filter(({ state }) => state !== "up")
      .map(({ number, state }) => `${name}/${number} is ${state}`),
  );
  if (missing.length) {
    return { tone: "contained", title: list(missing), why: "The other instances have taken over the work." };
  }
  if (mode(now) === "sync") {
    return {
      tone: "good",
      title: "All is up, but services now call each other while they answer",
      why: "This is the naive design. Take friend down, and watch the failure travel back along the calls.",
    };
  }
  const held = streams(now).flatMap(({ consumers }) =>
    consumers.filter((c) => ["paused", "failing"].includes(c.state)),
  );
  if (held.length) {
    return {
      tone: "contained",
      title: list(held.map(({ name, state }) => `${name} is ${state}`)),
      why: "Reads go on from what was already applied. The events wait in the log, and none is lost.",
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

function subject(processes: Process[]): string {
  const states = unique(processes.map(health));
  return `${list(processes.map(({ name }) => name))} ${processes.length > 1 ? "are" : "is"} ${states.join(" or ")}`;
}

function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}
