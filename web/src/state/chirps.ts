// What can change about a chirp, held once for every list that shows it.

import { batch } from "@preact/signals";
import { getPage } from "../api/request.ts";
import type { Chirp, ChirpId } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import { Cache } from "../lib/cache.ts";
import type { Page } from "../lib/pagedList.ts";
import { names } from "./people.ts";
import { noLikes, type Tally, withRead } from "./tally.ts";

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
      updateTally(chirp, (tally) => withRead(tally, chirp.likes, chirp.likesOffset ?? 0, chirp.liked));
      if (chirp.name) names.set(chirp.userId, chirp.name);
    }
  });
}

export function getChirps(path: string): Promise<Page<Chirp>> {
  return getPage(path, learnFrom);
}
