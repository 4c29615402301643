import "./browser.ts";

import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { get, readAfter } from "../src/api/request.ts";
import type { ServedChirp } from "../src/api/types.ts";
import { addPosted, replaceFeed } from "../src/feed/feed.ts";
import { takeChirps } from "../src/state/chirps.ts";
import { resumed } from "../src/state/health.ts";
import { loadNotifications, markRead, unreadBadge } from "../src/state/notifications.ts";
import { watchForRestores } from "../src/state/restore.ts";
import { countsOf, markDeleted, tallyOf, updateTally, wasDeleted } from "../src/store/chirps.ts";
import { withCount, withOwnLike } from "../src/store/tally.ts";
import { chirpAt } from "./chirps.ts";
import { settle } from "./settle.ts";

const stored = new Map<string, string>();
let respond: (after: string) => Response;
let asked: string[];

Object.assign(globalThis, {
  localStorage: {
    getItem: (key: string) => stored.get(key),
    setItem: (key: string, value: string) => stored.set(key, value),
    removeItem: (key: string) => stored.delete(key),
  },
  async fetch(_: string, init: RequestInit) {
    const after = new Headers(init.headers).get("Chirper-After") ?? "";
    asked.push(after);
    return respond(after);
  },
});
watchForRestores();

let chirp: ServedChirp;
let serial = 0;

beforeEach(() => {
  chirp = chirpAt(++serial);
  asked = [];
  stored.clear();
});

const counted = (likes: number, likesOffset: number, liked = false) => ({
  ...chirp,
  likes,
  likesOffset,
  liked,
});
const stale = (body: unknown) => Response.json(body, { headers: { "Chirper-Stale": "true" } });
const refusal = (status: number, code: string) => Response.json({ code }, { status });
const shown = () => [tallyOf(chirp).likes, tallyOf(chirp).liked];

/** Lets the page ask what it wants to, and gives it this response. */
async function answer(response: typeof respond): Promise<void> {
  respond = response;
  mock.timers.tick(7000);
  for (let i = 0; i < 10; i++) await settle();
}

test("a count from a lost history gives way, and frames at reused offsets count", async () => {
  updateTally(chirp, (tally) => withOwnLike(tally, 5, 50, true));
  readAfter("like:0:50");
  takeChirps([counted(3, 10)]);
  assert.deepEqual(shown(), [5, true]);

  const before = resumed.value;
  await answer(() => Response.json(counted(3, 10)));
  assert.deepEqual(asked, ["like:0:50,head"]);
  assert.equal(resumed.value, before + 1, "it reads again");
  assert.equal(stored.size, 0, "it waits for no lost write");
  takeChirps([counted(3, 10)]);
  updateTally(chirp, (tally) => withCount(tally, 4, 11));
  assert.deepEqual(shown(), [4, false]);
});

test("the user's own like gives way to another's at the same offset", async () => {
  updateTally(chirp, (tally) => withOwnLike(tally, 5, 50, true));
  takeChirps([counted(5, 50)]);
  await answer(() => Response.json(counted(5, 50)));
  takeChirps([counted(5, 50)]);
  assert.deepEqual(shown(), [5, false]);
});

test("a lag takes nothing back, however long it lasts", async () => {
  updateTally(chirp, (tally) => withOwnLike(tally, 5, 50, true));
  const before = resumed.value;
  takeChirps([counted(3, 10)]);
  await answer(() => stale(counted(3, 10)));
  await answer(() => stale(counted(3, 10)));
  await answer(() => Response.json(counted(5, 50, true)));
  await answer(() => assert.fail("the doubt is settled"));
  assert.deepEqual([asked.length, resumed.value], [3, before]);
  takeChirps([counted(3, 10)]);
  assert.deepEqual(shown(), [5, true]);
  await answer(() => Response.json(counted(5, 50, true)));
});

test("the offset of a like that changed nothing is no sign of a restore", async () => {
  const other = chirpAt(1000);
  markDeleted(other);
  updateTally(chirp, (tally) => withOwnLike(tally, 3, 50, true));
  takeChirps([counted(3, 10, true)]);
  await answer(() => Response.json(counted(3, 10, true)));
  assert.ok(wasDeleted(other));
  assert.equal(tallyOf(chirp).offset, 10);
});

test("a deleted chirp comes back only if the chirp service has it", async () => {
  markDeleted(chirp);
  takeChirps([chirp]);
  await answer(() => refusal(404, "not_found"));
  assert.ok(wasDeleted(chirp));
  takeChirps([chirp]);
  await answer(() => Response.json(chirp));
  assert.ok(!wasDeleted(chirp));
});

test("a new chirp that the feed lacks goes only if the chirp service lacks it too", async () => {
  addPosted(chirp);
  replaceFeed("activity", ["wren"], { items: [] });
  await answer(() => Response.json(chirp));
  assert.ok(!wasDeleted(chirp));
  replaceFeed("activity", ["wren"], { items: [] });
  await answer(() => refusal(404, "not_found"));
  assert.ok(wasDeleted(chirp));
});

test("the offset of a lost write is not sent again", async () => {
  readAfter("friend:2:9");
  respond = () => stale([]);
  await get("/api/users/wren/followers");
  await answer(() => refusal(409, "offset_ahead"));
  respond = () => Response.json([]);
  await get("/api/users/wren/followers");
  assert.deepEqual(asked, ["friend:2:9", "friend:2:9,head", ""]);
});

test("a new notification with the id of one that was read is unread", async () => {
  markRead(7);
  await answer(() => new Response(null, { status: 204 }));
  loadNotifications.run();
  const list = () => Response.json([{ id: 7, kind: "follow", actorId: "lark", read: false }]);
  await answer(list);
  assert.equal(unreadBadge.value, "");
  await answer(list);
  assert.equal(unreadBadge.value, "1");
});

test("a count of replies goes down to an older one only if the chirp service agrees", async () => {
  const replied = (replies: number, countsVersion: number) => ({ ...chirp, replies, countsVersion });
  takeChirps([replied(3, 30), replied(2, 20)]);
  await answer(() => Response.json(replied(3, 30)));
  assert.equal(countsOf(chirp).replies, 3);
  takeChirps([replied(2, 20)]);
  await answer(() => Response.json(replied(2, 20)));
  takeChirps([replied(2, 20)]);
  assert.equal(countsOf(chirp).replies, 2);
});
