import "./browser.ts";

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import type { ServedChirp } from "../src/api/types.ts";
import { feed, repliesTo } from "../src/feed/feed.ts";
import { idOf } from "../src/feed/order.ts";
import { applyUpdate } from "../src/feed/updates.ts";
import { outbox } from "../src/outbox/outbox.ts";
import { feedEntries, repostsOf, visible, visibleFeed } from "../src/outbox/view.ts";
import type { Write } from "../src/outbox/write.ts";
import { takeChirp, takeChirps } from "../src/state/chirps.ts";
import { friends } from "../src/state/friends.ts";
import { notificationList, notifications, takeNotifications } from "../src/state/notifications.ts";
import { loadThread } from "../src/state/thread.ts";
import { asServed, chirpOf, wasDeleted } from "../src/store/chirps.ts";
import { answerLater } from "./browser.ts";
import { chirpAt, seconds } from "./chirps.ts";
import { Dice } from "./history.ts";

beforeEach(() => {
  for (const { id } of outbox.entries.value) outbox.discard(id);
  friends.value = ["finch", "wren"];
});

/** Puts a write into the outbox, and returns a function that lands it. */
function wish(write: Write): () => void {
  const id = JSON.stringify(write);
  outbox.hear({ kind: "added", entry: { id, time: outbox.entries.value.length, write } });
  return () => outbox.hear({ kind: "landed", id, answer: { body: undefined } });
}

function snapshot(...chirps: ServedChirp[]): void {
  applyUpdate({ kind: "feed", friends: ["finch", "wren"], chirps, next: null });
}

/** A chirp by robin, whom the reader doesn't follow. */
function reposted(second: number, at: number, ...repostedBy: string[]): ServedChirp {
  return { ...chirpAt(second, "robin"), repostedBy, repostedAt: chirpAt(at).timestamp };
}

test("the reader's repost counts once, in whatever order its response and the counts come", () => {
  for (let seed = 1; seed <= 50; seed++) {
    const [dice, chirp] = [new Dice(seed * 7919), chirpAt(1000 + seed)];
    const counts = (countsVersion: number, reposts: number, reposted: boolean) => () =>
      applyUpdate({ kind: "counts", ...idOf(chirp), replies: 0, reposts, countsVersion, reposted });
    const [before, after] = [counts(4, 2, false), counts(9, 3, true)];
    before();
    const news = [wish({ kind: "repost", chirp, message: "" }), before, after, after, counts(2, 1, false)];
    while (news.length > 0) {
      news.splice(dice.below(news.length), 1)[0]?.();
      const { reposts, reposted } = repostsOf(chirp);
      assert.deepEqual([reposts, reposted], [3, true], `seed ${seed}`);
    }
  }
});

test("a copy without counts, as search has, leaves them alone", () => {
  const chirp = chirpAt(1);
  takeChirp({ ...chirp, replies: 2, reposts: 1, reposted: true });
  takeChirp(chirp);
  assert.deepEqual(repostsOf(chirp), { replies: 2, reposts: 1, reposted: true, countsVersion: 0 });
});

test("a reposted chirp has one place in the feed, and keeps its own time", () => {
  const [old, moved] = [reposted(10, 12, "wren"), reposted(10, 14, "finch")];
  snapshot(chirpAt(13), old, chirpAt(11));
  assert.deepEqual(seconds(visibleFeed.value), [13, 10, 11]);
  assert.equal(chirpOf(old)?.timestamp, chirpAt(10).timestamp);

  applyUpdate({ kind: "repost", ...idOf(old), chirp: moved });
  assert.deepEqual(seconds(visibleFeed.value), [10, 13, 11]);
  applyUpdate({ kind: "repost", ...idOf(old), chirp: null });
  assert.deepEqual([seconds(visibleFeed.value), wasDeleted(old)], [[13, 11], false]);

  feed.replace({ items: takeChirps([moved, chirpAt(13), old]) });
  assert.deepEqual(seconds(visibleFeed.value), [10, 13], "two pages may both have it");
});

test("a mute that still waits hides chirps, reposts and notifications, but no profile", () => {
  const own = chirpAt(20);
  snapshot(reposted(21, 25, "wren", "finch"), reposted(22, 24, "wren"), chirpAt(23, "finch"), own);
  const follow = { id: 1, kind: "follow", actorId: "wren", time: own.timestamp, read: false } as const;
  notificationList.replace({ items: takeNotifications([follow]) });

  wish({ kind: "mute", otherId: "wren" });
  assert.deepEqual(seconds(visibleFeed.value), [21, 23]);
  assert.deepEqual(feedEntries.value.get("robin/uuid-21")?.repostedBy, ["finch"]);
  assert.deepEqual([notifications.value, seconds(visible([own]))], [[], [20]]);

  wish({ kind: "mute", otherId: "robin" });
  assert.deepEqual(seconds(visibleFeed.value), [23], "a friend's repost doesn't bring them back");
  wish({ kind: "block", otherId: "wren" });
  assert.deepEqual(visible([own]), []);
});

test("replies go in order of time, and one from beyond the loaded part waits its turn", () => {
  const parent = chirpAt(30);
  const reply = (second: number) => ({ ...chirpAt(second, "robin"), replyTo: idOf(parent) });
  const list = repliesTo(parent);
  snapshot(parent);
  list.replace({ items: takeChirps([reply(31), reply(33)]), more: async () => ({ items: [] }) });
  for (const second of [34, 32, 32]) applyUpdate({ kind: "reply", chirp: reply(second) });
  assert.deepEqual([seconds(list.items.value), seconds(visibleFeed.value)], [[31, 32, 33], [30]]);
});

test("of a thread's placeholders, only a deleted one is gone for good", async () => {
  const [deleted, hidden, chirp] = [chirpAt(40), chirpAt(41), chirpAt(42)];
  const ancestors = [
    { ...idOf(deleted), gone: "deleted" },
    { ...idOf(hidden), gone: "hidden" },
  ];
  await answerLater(() => loadThread(chirp), Response.json({ ancestors, chirp }))();
  assert.deepEqual([chirpOf(deleted), chirpOf(hidden), chirpOf(chirp)?.message], [null, undefined, "42"]);
});

test("a chirp is kept for the next visit with its counts and its token", () => {
  const chirp = {
    ...chirpAt(50),
    replies: 1,
    reposts: 2,
    countsVersion: 7,
    reposted: true,
    likeToken: "proof",
  };
  takeChirp(chirp);
  assert.deepEqual(JSON.parse(JSON.stringify(asServed(chirp))), { ...chirp, likesOffset: 0, liked: false });
});
