// The page's one outbox, joined to the network, the storage, the other tabs and the page's state.

import { computed } from "@preact/signals";
import { offsetOf } from "../api/offsets.ts";
import type { WriteResult } from "../api/request.ts";
import type { FriendToken, ServedChirp } from "../api/types.ts";
import { addPosted } from "../feed/feed.ts";
import * as storage from "../lib/storage.ts";
import { sweepFiles } from "../pictures/files.ts";
import { doubtChirp } from "../state/chirps.ts";
import { followed, unfollowed } from "../state/friends.ts";
import { resumed } from "../state/health.ts";
import { readAgain } from "../state/restore.ts";
import { scheduleLanded } from "../state/scheduled.ts";
import { setScreen } from "../state/screens.ts";
import { me, outboxPrefix } from "../state/session.ts";
import { showToast } from "../state/toast.ts";
import { markDeleted, updateCounts, updateTally } from "../store/chirps.ts";
import { withOwnRepost } from "../store/counts.ts";
import { withOwnLike } from "../store/tally.ts";
import { Outbox } from "./queue.ts";
import { sendEntry } from "./send.ts";
import { type Entry, screenOf, type Write } from "./write.ts";

/** Milliseconds within which a write lands if nothing is wrong. */
const promptly = 1000;

// Each entry has a key of its own, so that two tabs never overwrite each other's.
const prefix = outboxPrefix(me);
const stored = storage.keys().flatMap((key) => (key.startsWith(prefix) && storage.read<Entry>(key)) || []);
const tabs = new BroadcastChannel(prefix);

export const outbox: Outbox = new Outbox(stored, {
  send: (entry) => sendEntry(entry, followWaits),
  landed,
  store,
  tellOtherTabs: (change) => tabs.postMessage(change),
});

/** The entries that are still to be sent, oldest first. */
export const pending = computed(() => outbox.entries.value.filter((entry) => !entry.refusal));

/** The entries that the user should know about: those that are stuck or were refused. */
export const troubled = computed(() =>
  outbox.entries.value.filter((entry) => entry.refusal || outbox.delay(entry)),
);

export function startOutbox(): void {
  tabs.onmessage = (event) => outbox.hear(event.data);
  resumed.subscribe(() => outbox.flush());
}

/** Queues a write, or tells the user why not. */
export function submit(write: Write): boolean {
  const accepted = outbox.add(write);
  if (!accepted) showToast("Your outbox is full. Wait for it to send, or discard something.");
  return accepted;
}

/** With storage full, a write matters more than what can be fetched again. */
function store(id: string, entry?: Entry): void {
  if (storage.write(prefix + id, entry) || !entry) return;
  for (const cache of ["feed", "names", "deleted"]) storage.write(cache, undefined);
  if (storage.write(prefix + id, entry)) return;
  showToast("This browser’s storage is full. Keep the page open until your outbox is empty.");
}

function followWaits(userId: string): boolean {
  return pending.peek().some(({ write }) => write.kind === "follow" && write.friendId === userId);
}

function landed(write: Write, { body, position }: WriteResult, time: number): void {
  switch (write.kind) {
    case "post":
      addPosted(body as ServedChirp);
      // The response to a retry is the first response, even if the chirp has been deleted since.
      if (Date.now() - time > promptly) doubtChirp(write.chirp);
      if (write.pictures?.length) void sweepFiles();
      break;
    case "repost":
    case "unrepost":
      updateCounts(write.chirp, (counts) => withOwnRepost(counts, write.kind === "repost"));
      break;
    case "delete":
      markDeleted(write.chirp);
      break;
    case "schedule":
    case "unschedule":
      scheduleLanded(write);
      break;
    case "like":
    case "unlike": {
      const { likes } = body as { likes: number };
      const offset = position ? offsetOf(position) : 0;
      updateTally(write.chirp, (tally) => withOwnLike(tally, likes, offset, write.kind === "like"));
      break;
    }
    case "follow":
      followed(body as FriendToken);
      // A like may have been held for this token.
      outbox.flush();
      break;
    case "unfollow":
      unfollowed(write.friendId);
      break;
    default:
      setScreen(write.otherId, ...screenOf(write.kind));
      if (write.kind === "block") unfollowed(write.otherId);
      // Whoever is no longer left out must come back into every list.
      readAgain();
  }
}
