// The home feed and the profile timelines, and how new chirps reach them.

import { signal } from "@preact/signals";
import type { Chirp } from "../api/types.ts";
import { Cache } from "../lib/cache.ts";
import { keep, read } from "../lib/storage.ts";
import { learnFrom, tallyOf, wasDeleted } from "../state/chirps.ts";
import { chirpKey, newestFirst } from "./order.ts";
import { Timeline } from "./timeline.ts";

const keptChirps = 60;

export const feed = new Timeline();

/** Where the feed last came from: this browser's storage, the activity service or the chirp service. */
export const feedSource = signal<"storage" | "activity" | "chirp">("storage");

/** Recently visited profiles, so that going back finds them as they were. */
const timelines = new Cache<Timeline>(20);

export function timelineOf(userId: string): Timeline {
  const timeline = timelines.get(userId) ?? new Timeline();
  timelines.set(userId, timeline);
  return timeline;
}

/** Every chirp in the feed or on a recently visited profile, once, newest first. */
export function heldChirps(): Chirp[] {
  const lists = [feed, ...timelines.entries().map(([, timeline]) => timeline)];
  const chirps = lists.flatMap((list) => list.items.value ?? []);
  return [...new Map(chirps.map((chirp) => [chirpKey(chirp), chirp])).values()].sort(newestFirst);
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
