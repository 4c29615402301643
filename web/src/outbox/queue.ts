// The outbox: one ordered queue per service, shared by all tabs.
//
// Tabs need no lock and no leader. Each sends a write only when all before it are answered, and
// under the write's own id, so a second tab's copy is a retry, which the server answers without effect.

import { batch, signal } from "@preact/signals";
import { asProblem, Problem } from "../api/problem.ts";
import type { WriteResult } from "../api/request.ts";
import { type Service, services } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { compareText } from "../lib/pagedList.ts";
import { uuid } from "../lib/uuid.ts";
import { type Entry, serviceOf, subjectOf, type Write } from "./write.ts";

export const capacity = 200;

/** How long a tab leaves a new write to the tab in which it was made. */
const courtesy = 2000;

/** Thrown by `send` for a write that waits on another service. Writes about other things may pass it. */
export class Held extends Problem {
  constructor(detail: string, retryAfter?: number) {
    super(503, "held", detail, retryAfter);
  }
}

export type Change =
  | { kind: "added"; entry: Entry }
  | { kind: "landed"; id: string; answer: WriteResult }
  | { kind: "refused"; id: string; reason: string }
  | { kind: "discarded"; id: string };

export interface Ports {
  send(entry: Entry): Promise<WriteResult>;
  /** Called once in each tab, whichever of them got the response. `time` is the entry's. */
  landed(write: Write, response: WriteResult, time: number): void;
  /** Stores an entry, or removes it when given none. */
  store(id: string, entry?: Entry): void;
  tellOtherTabs(change: Change): void;
}

export class Outbox {
  readonly entries = signal<readonly Entry[]>([]);

  private readonly lanes = Object.fromEntries(
    services.map((service) => [service, new Job(() => this.drain(service))]),
  ) as Record<Service, Job>;

  constructor(
    stored: readonly Entry[],
    private readonly ports: Ports,
  ) {
    this.entries.value = stored.toSorted(oldestFirst);
  }

  /** Queues a write and reports whether there was room for it. */
  add(write: Write): boolean {
    const entries = this.entries.peek();
    if (entries.length >= capacity) return false;
    const time = Math.max(Date.now(), (entries.at(-1)?.time ?? 0) + 1);
    this.announce({ kind: "added", entry: { id: uuid(), time, write } });
    this.lanes[serviceOf(write)].run();
    return true;
  }

  discard(id: string): void {
    this.announce({ kind: "discarded", id });
    this.flush();
  }

  /** Tries every queue now. */
  flush(): void {
    for (const service of services) this.lanes[service].run();
  }

  /** Why the entry's queue isn't moving. Undefined while the entry is simply on its way. */
  delay(entry: Entry): Problem | undefined {
    return entry.refusal ? undefined : this.lanes[serviceOf(entry.write)].problem.value;
  }

  /** Takes in what another tab announced. */
  hear(change: Change): void {
    this.apply(change);
    if (change.kind === "added") this.lanes[serviceOf(change.entry.write)].runIn(courtesy);
    else this.flush();
  }

  private async drain(service: Service): Promise<void> {
    const held = new Map<string, Held>();
    const isNext = ({ write, refusal }: Entry) =>
      !refusal && serviceOf(write) === service && !held.has(subjectOf(write));

    for (let entry = this.entries.peek().find(isNext); entry; entry = this.entries.peek().find(isNext)) {
      try {
        this.announce({ kind: "landed", id: entry.id, answer: await this.ports.send(entry) });
      } catch (error) {
        const problem = asProblem(error);
        if (problem instanceof Held) held.set(subjectOf(entry.write), problem);
        else if (problem.transient || problem.code === "unauthorized") throw problem;
        else this.announce({ kind: "refused", id: entry.id, reason: problem.sentence });
      }
    }
    const [waiting] = held.values();
    if (waiting) throw waiting;
  }

  private announce(change: Change): void {
    this.ports.tellOtherTabs(change);
    this.apply(change);
  }

  private apply(change: Change): void {
    if (change.kind === "added") {
      this.put(change.entry.id, change.entry);
      return;
    }
    const entry = this.entries.peek().find(({ id }) => id === change.id);
    if (!entry) return;
    // In one batch, so that no render sees a write neither waiting nor done.
    batch(() => {
      this.put(entry.id, change.kind === "refused" ? { ...entry, refusal: change.reason } : undefined);
      if (change.kind === "landed") this.ports.landed(entry.write, change.answer, entry.time);
    });
  }

  private put(id: string, entry?: Entry): void {
    const others = this.entries.peek().filter((other) => other.id !== id);
    this.ports.store(id, entry);
    this.entries.value = entry ? [...others, entry].sort(oldestFirst) : others;
  }
}

function oldestFirst(a: Entry, b: Entry): number {
  return a.time - b.time || compareText(a.id, b.id);
}
