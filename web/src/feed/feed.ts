// The home feed and the profile timelines, and how new chirps reach them.

import { signal } from "@preact/signals";
import type { Chirp } from "../api/types.ts";
import { Cache } from "../lib/cache.ts";
import { keep, read } from "../lib/storage.ts";
import { doubtChirp, learnFrom, tallyOf, wasDeleted } from "../state/chirps.ts";
import { chirpKey, newestFirst } from "./order.ts";
import { Timeline } from "./timeline.ts";

const keptChirps = 60;

export const feed = new Timeline(doubtChirp);

/** Where the feed last came from: this browser's storage, the activity service or the chirp service. */
export const feedSource = signal<"storage" | "activity" | "chirp">("storage");

/** Recently visited profiles, so that going back finds them as they were. */
const timelines = new Cache<Timeline>(20);

export function timelineOf(userId: string): Timeline {
  const timeline = timelines.get(userId) ?? new Timeline(doubtChirp);
  timelines.set(userId, timeline);
  return timeline;
}

/** Every chirp in the feed or on a recently visited profile, once, newest first. */
export function heldChirps(): Chirp[] {
  const chirps = allLists().flatMap((list) => list.items.value ?? []);
  return [...new Map(chirps.map((chirp) => [chirpKey(chirp), chirp])).values()].sort(newestFirst);
}

/** Deleted chirps are only hidden, and would show again when the page forgets that they were. */
export function forgetEarlyAndDeleted(): void {
  for (const list of allLists()) list.forget(wasDeleted);
}

function allLists(): Timeline[] {
  return [feed, ...timelines.entries().map(([, timeline]) => timeline)];
}

export function addToProfile(chirp: Chirp): void {
  timelines.get(chirp.userId)?.addEarly(chirp);
}

/** Adds a chirp that the page heard of from the chirp service. */
export function addPosted(chirp: Chirp): void {
  learnFrom([chirp]);
  feed.addEarly(chirp);
  addToProfile(chirp);
}

/** Shows the feed from the last visit until a service answers, and keeps this one for the next. */
export function keepFeed(): void {
  const kept = read<Chirp[]>("feed");
  if (kept) {
    learnFrom(kept);
    feed.replace({ items: kept });
  }
  keep("feed", () =>
    feed.items.value
      ?.slice(0, keptChirps)
      .filter((chirp) => !wasDeleted(chirp))
      .map((chirp) => {
        const { likes, offset, liked } = tallyOf(chirp);
        return { ...chirp, name: undefined, likes, likesOffset: offset, liked };
      }),
  );
}
