// The page's socket. Every connection starts with a snapshot of the feed and goes on with changes,
// so there is no position to resume from. Nothing can be missed, and a repeat changes nothing.

import { batch, computed, signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { readAfter } from "../api/request.ts";
import { Socket } from "../api/socket.ts";
import type { ChirpId, Snapshot, Update } from "../api/types.ts";
import { deepestReload } from "../lib/pagedList.ts";
import { getChirps, takeChirp, takeChirps } from "../state/chirps.ts";
import { compareFriends, friends as followed } from "../state/friends.ts";
import { checkHealth, down, resume, resumed } from "../state/health.ts";
import { loadNotifications, mentioners } from "../state/notifications.ts";
import { screens } from "../state/screens.ts";
import { me, noteSocketClosed } from "../state/session.ts";
import { markDeleted, updateCounts, updateTally } from "../store/chirps.ts";
import { withServed } from "../store/counts.ts";
import { expireUsers, markChanged, putName } from "../store/people.ts";
import { withCount, withOwnLike } from "../store/tally.ts";
import { startFallback } from "./fallback.ts";
import { addFromActivity, addReply, feed, replaceFeed } from "./feed.ts";

/** Two heartbeats missed, and a little more. */
const silenceLimit = 35_000;

const mostWatched = 500;

/** What is on the screen besides the feed: whose chirps, and the replies to which. */
export const watched = signal<{ authors: string[]; thread?: ChirpId } | undefined>(undefined);

/** Those whose chirps the page shows, though the user may not follow them. It hears of changes only if it asks to. */
const otherAuthors = computed(() => {
  const reposted = feed.items.value?.flatMap(({ userId, repostedBy }) => (repostedBy ? userId : [])) ?? [];
  const strangers = reposted.filter((id) => id !== me && !followed.value?.includes(id));
  return [...new Set([...(watched.value?.authors ?? []), ...strangers, ...mentioners.value])].slice(
    0,
    mostWatched,
  );
});

let socket: Socket<Update> | undefined;
let stopFallback: (() => void) | undefined;
let askedOldest: string | undefined;
let askedAuthors: string[] = [];
let askedThread: ChirpId | undefined;
let chirpsSinceSnapshot = 0;

/** Snapshots asked for on a running connection. Any other may stand for frames that never came. */
let expected = 0;

/** The friends in this connection's last snapshot. */
let lastListed: string | undefined;

export function startUpdates(): void {
  socket = new Socket(api.updates(me), {
    silenceLimit,
    onOpen() {
      askForSnapshot();
      expected = 0;
      lastListed = undefined;
    },
    onFrame: (update) => batch(() => applyUpdate(update)),
    onDown(failures, reason) {
      noteSocketClosed(reason);
      checkHealth();
      // One lost connection is what a redeploy looks like.
      if (failures < 2) return;
      stopFallback ??= startFallback();
      // A browser hides why a socket was refused. If the sign-in has expired, a request will say so.
      loadNotifications.run();
    },
  });
  // A service that hangs leaves its socket open, so the gateway is the first to know.
  down.subscribe((services) => {
    if (services.includes("activity")) stopFallback ??= startFallback();
    else if (stopFallback) askForSnapshot();
  });
  watched.subscribe((screen) => !screen?.thread || screen.thread === askedThread || askForSnapshot());
  otherAuthors.subscribe((ids) => ids.every((id) => askedAuthors.includes(id)) || askForSnapshot());
  resumed.subscribe(() => socket?.wake());
}

export function askForSnapshot(): void {
  askedOldest = feed.last?.timestamp;
  chirpsSinceSnapshot = 0;
  expected++;
  askedAuthors = otherAuthors.peek();
  askedThread = watched.peek()?.thread;
  socket?.send({ include: "reposts", oldest: askedOldest, watch: askedAuthors, thread: askedThread });
}

export function applyUpdate(update: Update): void {
  switch (update.kind) {
    case "feed":
      applySnapshot(update);
      break;
    case "chirp":
      addFromActivity(update.chirp);
      // A snapshot has a limit, so taking one now and then bounds a feed that is left open for weeks.
      if (++chirpsSinceSnapshot >= deepestReload) askForSnapshot();
      break;
    case "reply":
      addReply(update.chirp);
      break;
    case "repost":
      feed.move(update, update.chirp ? takeChirp(update.chirp) : undefined);
      break;
    case "counts":
      updateCounts(update, (counts) => withServed(counts, update));
      break;
    case "deleted":
      markDeleted(update);
      break;
    case "likes": {
      const { likes, likesOffset, likerId, liked } = update;
      updateTally(update, (tally) =>
        likerId === me ? withOwnLike(tally, likes, likesOffset, liked) : withCount(tally, likes, likesOffset),
      );
      break;
    }
    case "name":
      putName(update.userId, update.name);
      // The bio may have changed too.
      markChanged(update.userId);
      break;
    case "notifications":
      readAfter(update.after);
      loadNotifications.run();
      break;
  }
}

function applySnapshot({ friends, chirps, next }: Snapshot): void {
  stopFallback?.();
  stopFallback = undefined;
  // A snapshot that nobody asked for follows a gap, in which anyone may have changed. One with other friends follows a follow.
  const listed = friends.join();
  if (expected > 0) expected--;
  else if (listed === (lastListed ?? listed)) expireUsers();
  lastListed = listed;
  compareFriends(friends);

  const page = { items: takeChirps(chirps), more: next ? () => getChirps(next) : undefined };
  // The reader has scrolled on since the page asked, and this snapshot would cut the feed from under them.
  if (!feed.isCoveredBy(page) && askedOldest !== feed.last?.timestamp) {
    askForSnapshot();
    return;
  }
  const muted = screens.peek()?.mute ?? [];
  replaceFeed("activity", [me, ...friends.filter((id) => !muted.includes(id))], page);
  loadNotifications.run();
  resume();
}
