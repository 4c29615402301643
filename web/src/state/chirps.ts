// Reading chirps into the store.

import { batch } from "@preact/signals";
import { api } from "../api/paths.ts";
import { asProblem } from "../api/problem.ts";
import { get, getPage } from "../api/request.ts";
import type { ChirpId, ChirpRef, ServedChirp } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import type { Page } from "../lib/pagedList.ts";
import { countsOf, markDeleted, putChirp, tallyOf, updateTally, wasDeleted } from "../store/chirps.ts";
import { isOlder } from "../store/counts.ts";
import { putName } from "../store/people.ts";
import { noLikes, outvotes, withRead } from "../store/tally.ts";
import { doubt } from "./doubts.ts";

/** Puts a chirp that has just arrived into the store, and returns what a list holds of it. */
export function takeChirp(chirp: ServedChirp): ChirpRef {
  const {
    userId,
    uuid,
    timestamp,
    name,
    likes,
    likesOffset = 0,
    liked,
    repostedAt,
    repostedBy,
    repostedByName,
  } = chirp;
  const outvoted = likes !== undefined && outvotes(tallyOf(chirp), likesOffset, liked);
  if (outvoted || isOlder(chirp, countsOf(chirp)) || wasDeleted(chirp)) doubtChirp(chirp);
  putChirp(chirp);
  if (name) putName(userId, name);
  if (repostedBy?.[0] && repostedByName) putName(repostedBy[0], repostedByName);
  return { userId, uuid, timestamp: repostedAt ?? timestamp, repostedBy };
}

export function takeChirps(chirps: readonly ServedChirp[]): ChirpRef[] {
  return batch(() => chirps.map(takeChirp));
}

export function getChirps(path: string): Promise<Page<ChirpRef>> {
  return getPage(path, takeChirps);
}

export async function loadChirp(id: ChirpId): Promise<void> {
  const chirp = await getAbout<ServedChirp>(id, api.chirp(id));
  if (chirp) takeChirp(chirp);
}

/**
 * The chirp service answers from its log, so its 404 is as good as a delete. If the chirp was only hidden,
 * the first read that has it again raises a doubt, which brings it back.
 */
export async function getAbout<T>(id: ChirpId, path: string): Promise<T | undefined> {
  try {
    return await get<T>(path);
  } catch (error) {
    if (!["not_found", "invalid_request"].includes(asProblem(error).code)) throw error;
    markDeleted(id);
  }
}

/** Asks the chirp service, because a read says less of this chirp than the page knows. */
export function doubtChirp(id: ChirpId): void {
  const [held, counts, gone] = [tallyOf(id), countsOf(id), wasDeleted(id)];
  doubt<ServedChirp>(chirpKey(id), api.chirp(id), (current) => {
    if (!current) {
      markDeleted(id);
      return "right";
    }
    if (gone || isOlder(current, counts)) return "lost";
    const { likes = 0, likesOffset = 0, liked = held.liked } = current;
    if (!outvotes(held, likesOffset, liked)) return "right";
    if (likes !== held.likes || liked !== held.liked) return "lost";
    // This proves no restore: a like that changed nothing also comes with a later offset than its count's.
    updateTally(id, (tally) =>
      tally.offset === held.offset ? withRead(noLikes, likes, likesOffset, liked) : tally,
    );
    return "missed";
  });
}
