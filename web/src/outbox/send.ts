// Each kind of write as a request.

import { api } from "../api/paths.ts";
import { asProblem, Problem } from "../api/problem.ts";
import { send, type WriteResult } from "../api/request.ts";
import type { ChirpId } from "../api/types.ts";
import { friendToken, loadFriends } from "../state/friends.ts";
import { me } from "../state/session.ts";
import { Held } from "./queue.ts";
import { sendOther } from "./requests.ts";
import type { Entry } from "./write.ts";

/** `followWaits` says whether a follow of that author is still in the outbox. */
export function sendEntry(
  { id: key, write }: Entry,
  followWaits: (userId: string) => boolean,
): Promise<WriteResult> {
  switch (write.kind) {
    case "like":
      return sendLike(write.chirp, key, followWaits(write.chirp.userId));
    case "unlike":
      return send("DELETE", api.like(write.chirp, me), { key });
    default:
      return sendOther(write, key);
  }
}

async function sendLike(chirp: ChirpId, key: string, followWaits: boolean): Promise<WriteResult> {
  const path = api.like(chirp, me);
  if (chirp.userId === me) return send("PUT", path, { key });
  if (followWaits) throw new Held("the follow has to go first");

  // The like service judges the token, as this computer's clock may be wrong.
  const kept = friendToken(chirp.userId);
  try {
    if (kept) return await send("PUT", path, { key, headers: { "Friend-Token": kept } });
  } catch (error) {
    if (!asProblem(error).code.startsWith("friend_token_")) throw error;
  }
  return send("PUT", path, { key, headers: { "Friend-Token": await freshToken(chirp.userId) } });
}

async function freshToken(author: string): Promise<string> {
  try {
    await loadFriends();
  } catch (error) {
    throw asProblem(error).transient ? new Held("a new friend token is needed") : error;
  }
  const token = friendToken(author);
  if (!token)
    throw new Problem(403, "friend_token_invalid", `only followers of @${author} can like their chirps`);
  return token;
}
