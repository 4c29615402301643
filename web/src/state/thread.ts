// Reading what a chirp answers.

import { batch } from "@preact/signals";
import { api } from "../api/paths.ts";
import type { Absence, ChirpId, ServedChirp, Thread } from "../api/types.ts";
import { markDeleted, updateCounts } from "../store/chirps.ts";
import { getAbout, takeChirp } from "./chirps.ts";

/** What a thread holds of a chirp. The rest is in the store, unless the chirp is `gone`. */
export interface Link extends ChirpId {
  replyTo?: ChirpId;
  gone?: Absence;
}

/** Undefined for a chirp that never was. */
export async function loadThread(id: ChirpId): Promise<Thread<Link> | undefined> {
  const thread = await getAbout<Thread<ServedChirp & Link>>(id, api.thread(id));
  if (!thread) return undefined;
  const { root, ancestors, chirp } = thread;
  return batch(() => ({ root: root && take(root), ancestors: ancestors.map(take), chirp: take(chirp) }));
}

function take(served: ServedChirp & Link): Link {
  const { userId, uuid, replyTo, gone } = served;
  if (gone === "deleted") markDeleted(served);
  // A placeholder's count has no version, but nothing else tells of it.
  if (gone) updateCounts(served, (counts) => ({ ...counts, replies: served.replies ?? 0 }));
  else takeChirp(served);
  return { userId, uuid, replyTo, gone };
}
