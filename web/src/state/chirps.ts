// What can change about a chirp, held once for every list that shows it.

import { batch } from "@preact/signals";
import { api } from "../api/paths.ts";
import { getPage } from "../api/request.ts";
import type { Chirp, ChirpId } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import { Cache } from "../lib/cache.ts";
import type { Page } from "../lib/pagedList.ts";
import { doubt } from "./doubts.ts";
import { names } from "./people.ts";
import { noLikes, outvotes, type Tally, withoutOffsets, withRead } from "./tally.ts";

const tallies = new Cache<Tally>(20_000);

/** Remembered so that a read which lags can't bring a chirp back. */
const deleted = new Cache<true>(5000);

export function tallyOf(chirp: ChirpId): Tally {
  return tallies.get(chirpKey(chirp)) ?? noLikes;
}

export function updateTally(chirp: ChirpId, update: (tally: Tally) => Tally): void {
  tallies.set(chirpKey(chirp), update(tallyOf(chirp)));
}

export function wasDeleted(chirp: ChirpId): boolean {
  return deleted.get(chirpKey(chirp)) ?? false;
}

export function markDeleted(chirp: ChirpId): void {
  deleted.set(chirpKey(chirp), true);
}

/** Takes the counts and names from chirps that have just arrived. */
export function learnFrom(chirps: readonly Chirp[]): void {
  batch(() => {
    for (const chirp of chirps) {
      if (wasDeleted(chirp) || outvotes(tallyOf(chirp), chirp.likesOffset ?? 0, chirp.liked))
        doubtChirp(chirp);
      updateTally(chirp, (tally) => withRead(tally, chirp.likes, chirp.likesOffset ?? 0, chirp.liked));
      if (chirp.name) names.set(chirp.userId, chirp.name);
    }
  });
}

/** Asks the chirp service, because a read says less of this chirp than the page knows. */
export function doubtChirp(id: ChirpId): void {
  const [held, gone] = [tallyOf(id), wasDeleted(id)];
  doubt<Chirp>(chirpKey(id), api.chirp(id), (current) => {
    if (!current) {
      markDeleted(id);
      return "right";
    }
    if (gone) return "lost";
    const { likes, likesOffset = 0, liked = held.liked } = current;
    if (!outvotes(held, likesOffset, liked)) return "right";
    if (likes !== held.likes || liked !== held.liked) return "lost";
    // This proves no restore: a like that changed nothing also comes with a later offset than its count's.
    updateTally(id, (tally) =>
      tally.offset === held.offset ? withRead(noLikes, likes, likesOffset, liked) : tally,
    );
    return "missed";
  });
}

export function forgetChirps(): void {
  for (const [key, tally] of tallies.entries()) tallies.set(key, withoutOffsets(tally));
  deleted.clear();
}

export function getChirps(path: string): Promise<Page<Chirp>> {
  return getPage(path, learnFrom);
}
