import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { Problem, unreachable } from "../src/api/problem.ts";
import { capacity, Held, Outbox } from "../src/outbox/queue.ts";
import { type Entry, subjectOf, type Write } from "../src/outbox/write.ts";
import { settle } from "./settle.ts";

const about = (uuid: string) => ({ chirp: { userId: "wren", uuid }, message: uuid });
const post = (uuid: string): Write => ({ kind: "post", ...about(uuid) });
const like = (uuid: string): Write => ({ kind: "like", ...about(uuid) });
const unlike = (uuid: string): Write => ({ kind: "unlike", ...about(uuid) });
const follow: Write = { kind: "follow", friendId: "finch" };
const label = (write: Write) => `${write.kind} ${subjectOf(write)}`;

/** The storage that a browser's tabs share, and what they sent. `fail` decides each try. */
class Browser {
  readonly stored = new Map<string, Entry>();
  readonly tries: Entry[] = [];
  /** The writes that got through, by id, in the order of their first arrival. */
  readonly arrived = new Map<string, string>();
  fail: (write: Write) => Problem | false = () => false;
  private tabs: Outbox[] = [];

  openTab() {
    const landed: string[] = [];
    const outbox: Outbox = new Outbox([...this.stored.values()].reverse(), {
      send: async (entry) => {
        this.tries.push(entry);
        const problem = this.fail(entry.write);
        if (problem) throw problem;
        this.arrived.set(entry.id, label(entry.write));
        return { body: undefined };
      },
      landed: (write) => landed.push(label(write)),
      store: (id, entry) => (entry ? this.stored.set(id, entry) : this.stored.delete(id)),
      tellOtherTabs: (change) => {
        for (const tab of this.tabs) if (tab !== outbox) queueMicrotask(() => tab.hear(change));
      },
    });
    this.tabs.push(outbox);
    return { outbox, landed };
  }
}

async function wait(milliseconds: number): Promise<void> {
  await settle();
  mock.timers.tick(milliseconds);
  await settle();
}

beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
afterEach(() => mock.timers.reset());

test("a write is retried under its first id, and holds back only its own service", async () => {
  const browser = new Browser();
  const { outbox, landed } = browser.openTab();
  browser.fail = (write) => write.kind === "like" && unreachable();
  for (const write of [like("a"), unlike("a"), post("b"), follow]) outbox.add(write);
  await wait(6000);
  assert.deepEqual(landed.toSorted(), ["follow finch", "post wren/b"]);

  browser.fail = () => false;
  await wait(6000);
  assert.deepEqual(landed.slice(2), ["like wren/a", "unlike wren/a"]);
  const likeTries = browser.tries.filter(({ write }) => write.kind === "like");
  assert.ok(likeTries.length > 2);
  assert.equal(new Set(likeTries.map(({ id }) => id)).size, 1);
  assert.equal(browser.stored.size, 0);
});

test("a tab opened later sends what was stored, in order, and each tab lands it once", async () => {
  const browser = new Browser();
  const first = browser.openTab();
  browser.fail = unreachable;
  for (const write of [like("a"), unlike("a"), like("a")]) first.outbox.add(write);
  await settle();

  const second = browser.openTab();
  browser.fail = () => false;
  second.outbox.flush();
  first.outbox.flush();
  await wait(6000);
  const expected = ["like wren/a", "unlike wren/a", "like wren/a"];
  assert.deepEqual([...browser.arrived.values()], expected);
  assert.deepEqual(first.landed, expected);
  assert.deepEqual(second.landed, expected);
});

test("a refused write keeps its text and its reason, and the next goes on", async () => {
  const browser = new Browser();
  const { outbox, landed } = browser.openTab();
  browser.fail = (write) => subjectOf(write) === "wren/a" && new Problem(400, "invalid_request", "too long");
  outbox.add(post("a"));
  outbox.add(post("b"));
  await wait(6000);

  assert.deepEqual(landed, ["post wren/b"]);
  assert.equal(browser.tries.length, 2);
  const kept = browser.openTab().outbox.entries.value.map(({ write, refusal }) => ({ write, refusal }));
  assert.deepEqual(kept, [{ write: post("a"), refusal: "Too long." }]);
});

test("an expired sign-in refuses nothing", async () => {
  const browser = new Browser();
  const { outbox } = browser.openTab();
  browser.fail = () => new Problem(401, "unauthorized", "sign in");
  outbox.add(post("a"));
  await settle();
  assert.deepEqual(
    [...browser.stored.values()].map((entry) => entry.refusal),
    [undefined],
  );
});

test("a like held for a token is passed by other likes, but not by its own unlike", async () => {
  const browser = new Browser();
  const { outbox, landed } = browser.openTab();
  browser.fail = (write) => label(write) === "like wren/a" && new Held("no token");
  for (const write of [like("a"), unlike("a"), like("b")]) outbox.add(write);
  await settle();
  assert.deepEqual(landed, ["like wren/b"]);

  browser.fail = () => false;
  await wait(6000);
  assert.deepEqual(landed, ["like wren/b", "like wren/a", "unlike wren/a"]);
});

test("Retry-After is obeyed", async () => {
  const browser = new Browser();
  browser.fail = () => new Problem(429, "rate_limited", "slow down", 10_000);
  browser.openTab().outbox.add(follow);
  await wait(9000);
  assert.equal(browser.tries.length, 1);
  await wait(1000);
  assert.equal(browser.tries.length, 2);
});

test("a full outbox says no, until something is discarded", () => {
  const browser = new Browser();
  const { outbox } = browser.openTab();
  for (let i = 0; i < capacity; i++) assert.ok(outbox.add(post(String(i))));
  assert.equal(outbox.add(follow), false);
  outbox.discard(outbox.entries.value[0]?.id ?? "");
  assert.ok(outbox.add(follow));
});
