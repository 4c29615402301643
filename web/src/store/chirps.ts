// Every chirp that the page knows, held once. Lists hold ids, and look here when they are drawn.
//
// News may come in any order. The text never changes, a delete is final, and of two counts the one
// with the higher offset or version wins. Only `forgetHistory` goes back on that.

import type { Chirp, ChirpId, ServedChirp } from "../api/types.ts";
import { chirpKey, newestFirst } from "../feed/order.ts";
import { Cache } from "../lib/cache.ts";
import { keep, read } from "../lib/storage.ts";
import { type Counts, noCounts, withServed } from "./counts.ts";
import { noLikes, type Tally, withoutOffsets, withRead } from "./tally.ts";

const mostChirps = 20_000;
const keptDeletes = 200;

/** Null for a chirp that was deleted. */
const chirps = new Cache<Chirp | null>(mostChirps);

/** Apart from the texts, so that a like redraws no list. */
const tallies = new Cache<Tally>(mostChirps);
const counts = new Cache<Counts>(mostChirps);
const likeTokens = new Cache<string>(mostChirps);

/** Null if it was deleted, and undefined if the page hasn't seen it. */
export function chirpOf(id: ChirpId): Chirp | null | undefined {
  return chirps.get(chirpKey(id));
}

export function wasDeleted(id: ChirpId): boolean {
  return chirpOf(id) === null;
}

export function tallyOf(id: ChirpId): Tally {
  return tallies.get(chirpKey(id)) ?? noLikes;
}

export function countsOf(id: ChirpId): Counts {
  return counts.get(chirpKey(id)) ?? noCounts;
}

export function likeTokenOf(id: ChirpId): string | undefined {
  return likeTokens.get(chirpKey(id));
}

/** All that are not deleted, newest first. */
export function allChirps(): Chirp[] {
  const held = chirps.entries().flatMap(([, chirp]) => chirp ?? []);
  return held.sort(newestFirst);
}

export function putChirp(served: ServedChirp): void {
  const { likes, likesOffset = 0, liked, likeToken } = served;
  if (likes !== undefined) updateTally(served, (tally) => withRead(tally, likes, likesOffset, liked));
  updateCounts(served, (held) => withServed(held, served));
  if (likeToken) likeTokens.set(chirpKey(served), likeToken);
  const held = chirpOf(served);
  if (held === null) return;
  const merged = asPosted({ ...held, ...served });
  // Keeping the same object spares its card a redraw.
  chirps.set(chirpKey(served), held && JSON.stringify(held) === JSON.stringify(merged) ? held : merged);
}

/** All that the page knows of a chirp, in the shape that `putChirp` takes. */
export function asServed(id: ChirpId): ServedChirp | undefined {
  const [chirp, { likes, offset, liked }] = [chirpOf(id), tallyOf(id)];
  if (!chirp) return undefined;
  return { ...chirp, ...countsOf(id), likes, likesOffset: offset, liked, likeToken: likeTokenOf(id) };
}

function asPosted({
  userId,
  uuid,
  timestamp,
  message,
  replyTo,
  media,
  mentions,
  hashtags,
  urls,
}: Chirp): Chirp {
  return { userId, uuid, timestamp, message, replyTo, media, mentions, hashtags, urls };
}

export function updateCounts(id: ChirpId, update: (counts: Counts) => Counts): void {
  counts.set(chirpKey(id), update(countsOf(id)));
}

export function updateTally(id: ChirpId, update: (tally: Tally) => Tally): void {
  tallies.set(chirpKey(id), update(tallyOf(id)));
}

export function markDeleted(id: ChirpId): void {
  chirps.set(chirpKey(id), null);
}

/** Lets the next read decide on every count and every delete, as it must after a restore. */
export function forgetHistory(): void {
  for (const [key, tally] of tallies.entries()) tallies.set(key, withoutOffsets(tally));
  for (const [key, held] of counts.entries()) counts.set(key, { ...held, countsVersion: 0 });
  for (const key of deletedKeys()) chirps.delete(key);
}

/** A read that lags may also come after a reload. */
export function keepDeletes(): void {
  for (const key of read<string[]>("deleted") ?? []) chirps.set(key, null);
  keep("deleted", () => deletedKeys().slice(-keptDeletes));
}

function deletedKeys(): string[] {
  return chirps.entries().flatMap(([key, chirp]) => (chirp ? [] : key));
}
