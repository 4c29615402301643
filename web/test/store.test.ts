import "./browser.ts";

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Chirp } from "../src/api/types.ts";
import { replaceFeed, timelineOf, trustReloads } from "../src/feed/feed.ts";
import { outbox } from "../src/outbox/outbox.ts";
import { followedBy, followerCount, likesOf, visible, visibleFeed, withUnsent } from "../src/outbox/view.ts";
import { subjectOf, type Write } from "../src/outbox/write.ts";
import { friends } from "../src/state/friends.ts";
import { notificationList, notifications } from "../src/state/notifications.ts";
import { nameOf, userOf } from "../src/store/people.ts";
import { Dice, history, reader, type World } from "./history.ts";
import { Facts, frame, type News, ownWrite, reads } from "./news.ts";

const seeds = process.env.SEED ? [Number(process.env.SEED)] : Array.from({ length: 100 }, (_, i) => i + 1);

test("in whatever order news comes, every view agrees with the newest facts", async () => {
  for (const seed of seeds) {
    const [dice, facts] = [new Dice(seed), new Facts()];
    const steps = history(seed, dice);
    const { world } = steps.at(-1) as { world: World };
    startEmpty(world);

    // Only the outbox keeps an order. Any frame or response may come at any time, twice, or never.
    const writes: News[] = [];
    const others: News[] = [];
    for (const [time, { act, world }] of steps.entries()) {
      if (act.actor === reader) writes.push(...ownWrite(act, time, dice.below(8) === 0, facts));
      for (let copies = dice.below(3); copies > 0; copies--) others.push(() => frame(act, facts));
      for (let i = 0; i < 3; i++) others.push(dice.pick(reads(world, time, facts))());
    }
    while (writes.length + others.length > 0) {
      const next = dice.below(writes.length + others.length);
      await (next < others.length ? others.splice(next, 1)[0] : writes.shift())?.();
      const where = `SEED=${seed}, with ${writes.length + others.length} to come`;
      checkLists(facts, world, where);
      checkLikes(facts, where);
      checkPeople(facts, where);
    }
  }
});

function startEmpty({ accounts }: World): void {
  for (const { id } of outbox.entries.value) outbox.discard(id);
  friends.value = [];
  trustReloads();
  replaceFeed("activity", [reader, ...accounts.map(({ userId }) => userId)], { items: [] });
  timelineOf(reader).replace({ items: [] });
  notificationList.replace({ items: [] });
}

function waits(facts: Facts, kind: Write["kind"], subject: string): boolean {
  return [...facts.waiting.values()].some(
    (write) => write.kind === kind && subjectOf(write).endsWith(subject),
  );
}

function follows(facts: Facts, userId: string): boolean {
  return waits(facts, "follow", userId) || (facts.followed.has(userId) && !waits(facts, "unfollow", userId));
}

function checkLists(facts: Facts, { posts, accounts }: World, where: string): void {
  const timeline = (userId: string) => visible(timelineOf(userId).items.value ?? []);
  const views: Record<string, Chirp[]> = {
    feed: withUnsent(visibleFeed.value),
    search: visible(facts.found),
    notifications: notifications.value?.flatMap(({ chirp }) => chirp ?? []) ?? [],
    [reader]: withUnsent(timeline(reader)),
    ...Object.fromEntries(accounts.map(({ userId }) => [userId, timeline(userId)])),
  };
  for (const [list, view] of Object.entries(views)) {
    for (const { chirp } of posts) {
      const { userId, uuid, message } = chirp;
      const unfollowed = list === "feed" && userId !== reader && !follows(facts, userId);
      const gone = facts.deleted.has(uuid) || waits(facts, "delete", uuid) || unfollowed;
      const listed = facts.lists.get(list)?.some((post) => post.chirp.uuid === uuid);
      const unsent = ["feed", reader].includes(list) && waits(facts, "post", uuid);
      const shown = view.filter((other) => other.uuid === uuid).map((other) => other.message);
      // A chirp that the list's last response lacks may show, as that response may lag.
      const expected = !gone && (listed || unsent || shown.length > 0) ? [message] : [];
      assert.deepEqual(shown, expected, `${where}: ${uuid} in ${list}`);
    }
  }
}

function checkLikes(facts: Facts, where: string): void {
  for (const [uuid, { chirp, likers }] of facts.counted) {
    const told = facts.liked.get(uuid)?.likers.includes(reader) ?? false;
    const liked = waits(facts, "like", uuid) || (told && !waits(facts, "unlike", uuid));
    const likes = Math.max(Number(liked), likers.length - Number(told) + Number(liked));
    assert.deepEqual(likesOf(chirp), { likes, liked }, `${where}: the likes of ${uuid}`);
  }
}

function checkPeople(facts: Facts, where: string): void {
  for (const [userId, { name, followers }] of facts.accounts) {
    const followed = follows(facts, userId);
    assert.deepEqual(
      [nameOf(userId), userOf(userId)?.bio, followerCount(userId), followedBy(reader)?.includes(userId)],
      [name, `About ${name}`, followers.filter((id) => id !== reader).length + Number(followed), followed],
      `${where}: ${userId}`,
    );
  }
}
