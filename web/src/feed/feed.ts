// The home feed, the profile timelines and the lists of replies, and how new chirps reach them.

import { signal } from "@preact/signals";
import type { ChirpId, ChirpRef, ServedChirp } from "../api/types.ts";
import { Cache } from "../lib/cache.ts";
import type { Page } from "../lib/pagedList.ts";
import { keep, read } from "../lib/storage.ts";
import { doubtChirp, takeChirp, takeChirps } from "../state/chirps.ts";
import { asServed, wasDeleted } from "../store/chirps.ts";
import { chirpKey, newestFirst, oldestFirst } from "./order.ts";
import { Timeline } from "./timeline.ts";

const keptChirps = 60;

/** Whose chirps the feed's source puts into it. */
let authors = new Set<string>();

export const feed = new Timeline((chirp) => authors.has(chirp.userId) && askIfDeleted(chirp));

/** Where the feed last came from: this browser's storage, the activity service or the chirp service. */
export const feedSource = signal<"storage" | "activity" | "chirp">("storage");

/** The lists of recently visited profiles and chirps, so that going back finds them as they were. */
const timelines = new Cache<Timeline>(20);

export function timelineOf(userId: string): Timeline {
  return visited(userId, newestFirst);
}

export function repliesTo(chirp: ChirpId): Timeline {
  return visited(chirpKey(chirp), oldestFirst);
}

function visited(key: string, order: typeof newestFirst): Timeline {
  const timeline = timelines.get(key) ?? new Timeline(askIfDeleted, order);
  timelines.set(key, timeline);
  return timeline;
}

/** A list may lack a chirp because its source lags. If the page has missed a delete, all lists must hear. */
function askIfDeleted(chirp: ChirpRef): void {
  if (!wasDeleted(chirp)) doubtChirp(chirp);
}

export function replaceFeed(source: "activity" | "chirp", userIds: string[], page: Page<ChirpRef>): void {
  authors = new Set(userIds);
  feed.replace(page);
  feedSource.value = source;
}

/** Adds a new chirp that the page heard of from the activity service. */
export function addFromActivity(served: ServedChirp): void {
  const chirp = takeChirp(served);
  if (authors.has(chirp.userId)) feed.add(chirp);
  addToVisited(chirp, served.replyTo);
}

/** Adds a reply to the open thread. The feed hears of it separately, if it should. */
export function addReply(served: ServedChirp): void {
  addToVisited(takeChirp(served), served.replyTo);
}

/** Adds a new chirp that the page heard of from the chirp service. */
export function addPosted(served: ServedChirp): void {
  const chirp = takeChirp(served);
  feed.addEarly(chirp);
  addToVisited(chirp, served.replyTo);
}

function addToVisited(chirp: ChirpRef, parent?: ChirpId): void {
  timelines.get(chirp.userId)?.addEarly(chirp);
  if (parent) timelines.get(chirpKey(parent))?.addEarly(chirp);
}

export function trustReloads(): void {
  feed.trustReload();
  for (const [, timeline] of timelines.entries()) timeline.trustReload();
}

/** Shows the feed from the last visit until a service answers, and keeps this one for the next. */
export function keepFeed(): void {
  const kept = read<ServedChirp[]>("feed");
  if (kept) feed.replace({ items: takeChirps(kept) });
  keep("feed", () =>
    feed.items.value?.slice(0, keptChirps).flatMap((listed) => {
      const chirp = asServed(listed);
      return chirp ? { ...chirp, repostedAt: listed.timestamp, repostedBy: listed.repostedBy } : [];
    }),
  );
}
