// What the user sees: the server's word, with the outbox laid over it. Nothing is changed in advance,
// so a refused write needs no undoing.

import { computed } from "@preact/signals";
import type { Chirp, ChirpId } from "../api/types.ts";
import { feed } from "../feed/feed.ts";
import { chirpKey } from "../feed/order.ts";
import { tallyOf, wasDeleted } from "../state/chirps.ts";
import { friends } from "../state/friends.ts";
import { me } from "../state/session.ts";
import { withWish } from "../state/tally.ts";
import { pending } from "./outbox.ts";
import { type Entry, subjectOf, type Write } from "./write.ts";

/** The user's last unsent word on a chirp or a person, among these kinds of write. */
export function lastPending(subject: string, ...kinds: Write["kind"][]): Entry | undefined {
  return pending.value.findLast(({ write }) => kinds.includes(write.kind) && subjectOf(write) === subject);
}

export const following = computed<ReadonlySet<string>>(() => {
  const ids = new Set(friends.value);
  for (const { write } of pending.value) {
    if (write.kind === "follow") ids.add(write.friendId);
    if (write.kind === "unfollow") ids.delete(write.friendId);
  }
  return ids;
});

export function likesOf(chirp: ChirpId): { likes: number; liked: boolean } {
  const wish = lastPending(chirpKey(chirp), "like", "unlike");
  return withWish(tallyOf(chirp), wish && wish.write.kind === "like");
}

export function isGone(chirp: ChirpId): boolean {
  return wasDeleted(chirp) || lastPending(chirpKey(chirp), "delete") !== undefined;
}

/** The list with the user's unsent chirps on top. One that has arrived ahead of its response shows once. */
export function withUnsent(chirps: readonly Chirp[]): Chirp[] {
  const arrived = new Set(chirps.map(chirpKey));
  const unsent = pending.value.flatMap(({ write, time }) =>
    write.kind === "post" && !arrived.has(chirpKey(write.chirp))
      ? { ...write.chirp, message: write.message, timestamp: new Date(time).toISOString(), likes: 0 }
      : [],
  );
  return [...unsent.reverse(), ...chirps];
}

/** The feed less what the user has deleted or unfollowed, without waiting for the server to agree. */
export const visibleFeed = computed(() => {
  const belongs = ({ userId }: Chirp) => userId === me || following.value.has(userId) || !friends.value;
  return feed.items.value?.filter((chirp) => belongs(chirp) && !isGone(chirp)) ?? [];
});
