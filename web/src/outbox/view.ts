// What the user sees: the store, with the outbox laid over it. Nothing is changed in advance,
// so a refused write needs no undoing.

import { computed } from "@preact/signals";
import type { Chirp, ChirpId, ChirpRef, Screen } from "../api/types.ts";
import { feed } from "../feed/feed.ts";
import { chirpKey } from "../feed/order.ts";
import type { PagedList } from "../lib/pagedList.ts";
import { friends } from "../state/friends.ts";
import { screens } from "../state/screens.ts";
import { me } from "../state/session.ts";
import { chirpOf, countsOf, tallyOf, wasDeleted } from "../store/chirps.ts";
import { type Counts, withOwnRepost } from "../store/counts.ts";
import { userOf } from "../store/people.ts";
import { withWish } from "../store/tally.ts";
import { pending } from "./outbox.ts";
import { type Entry, screenOf, subjectOf, type Write } from "./write.ts";

/** The user's last unsent word on a chirp or a person, among these kinds of write. */
export function lastPending(subject: string, ...kinds: Write["kind"][]): Entry | undefined {
  return pending.value.findLast(({ write }) => kinds.includes(write.kind) && subjectOf(write) === subject);
}

export const following = computed<ReadonlySet<string>>(() => {
  const ids = new Set(friends.value);
  for (const { write } of pending.value) {
    if (write.kind === "follow") ids.add(write.friendId);
    if (write.kind === "unfollow") ids.delete(write.friendId);
    if (write.kind === "block") ids.delete(write.otherId);
  }
  return ids;
});

/** Whom the user has blocked, and muted. */
export const screened = computed<Record<Screen, ReadonlySet<string>>>(() => {
  const ids = { block: new Set(screens.value?.block), mute: new Set(screens.value?.mute) };
  for (const { write } of pending.value) {
    if (!("otherId" in write)) continue;
    const [screen, on] = screenOf(write.kind);
    ids[screen][on ? "add" : "delete"](write.otherId);
  }
  return ids;
});

export function isBlocked(userId: string): boolean {
  return screened.value.block.has(userId);
}

/** Whether someone is kept out of the feed and the notifications. */
export function isSilenced(userId: string): boolean {
  return isBlocked(userId) || screened.value.mute.has(userId);
}

/** Whom someone follows, sorted. */
export function followedBy(userId: string): string[] | undefined {
  return userId === me && friends.value ? [...following.value].sort() : userOf(userId)?.friends.toSorted();
}

/** The server counts the others. The user counts as the Follow button says. */
export function followerCount(userId: string): number | undefined {
  const user = userOf(userId);
  if (!user) return undefined;
  return (
    Math.max(0, user.followerCount - Number(user.followed ?? false)) + Number(following.value.has(userId))
  );
}

/** A list of followers or likers, with the user in it or not, as their own button says. */
export function withMe(list: PagedList<string>, included: boolean): string[] | undefined {
  const others = list.items.value?.filter((id) => id !== me);
  return others && included && list.reaches(me) ? [...others, me].sort() : others;
}

export function likesOf(chirp: ChirpId): { likes: number; liked: boolean } {
  const wish = lastPending(chirpKey(chirp), "like", "unlike");
  return withWish(tallyOf(chirp), wish && wish.write.kind === "like");
}

export function repostsOf(chirp: ChirpId): Counts {
  const wish = lastPending(chirpKey(chirp), "repost", "unrepost");
  return withOwnRepost(countsOf(chirp), wish && wish.write.kind === "repost");
}

export function isGone(chirp: ChirpId): boolean {
  return wasDeleted(chirp) || lastPending(chirpKey(chirp), "delete") !== undefined;
}

/** The chirps that a list names, less those that are gone or by someone blocked. */
export function visible(ids: readonly ChirpId[]): Chirp[] {
  return ids.flatMap((id) => (isGone(id) || isBlocked(id.userId) ? [] : (chirpOf(id) ?? [])));
}

/** The list with the user's unsent chirps on top. One that has arrived ahead of its response shows once. */
export function withUnsent(chirps: readonly Chirp[]): Chirp[] {
  return [...unsentBesides(chirps).reverse(), ...chirps];
}

/** The user's unsent chirps, oldest first, less any that are among these. */
export function unsentBesides(chirps: readonly Chirp[]): Chirp[] {
  const arrived = new Set(chirps.map(chirpKey));
  return pending.value.flatMap(({ write, time }) =>
    write.kind === "post" && !arrived.has(chirpKey(write.chirp)) && !isGone(write.chirp)
      ? {
          ...write.chirp,
          message: write.message,
          replyTo: write.replyTo,
          timestamp: new Date(time).toISOString(),
        }
      : [],
  );
}

/** By key, the feed's entries less what the user has unfollowed, muted or taken back, without waiting for the server to agree. */
export const feedEntries = computed(() => {
  const heard = (id: string) => !isSilenced(id) && (id === me || following.value.has(id) || !friends.value);
  const entries = new Map<string, ChirpRef>();
  for (const entry of feed.items.value ?? []) {
    const repostedBy = entry.repostedBy?.filter((id) => (id === me ? repostsOf(entry).reposted : heard(id)));
    const belongs = heard(entry.userId) || (repostedBy?.length && !isSilenced(entry.userId));
    // A chirp that was reposted anew between two pages is in both.
    if (belongs && !entries.has(chirpKey(entry))) entries.set(chirpKey(entry), { ...entry, repostedBy });
  }
  return entries;
});

export const visibleFeed = computed(() => visible([...feedEntries.value.values()]));
