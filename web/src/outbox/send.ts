// Each kind of write as a request.

import { api } from "../api/paths.ts";
import { asProblem, Problem } from "../api/problem.ts";
import { get, send, type WriteResult } from "../api/request.ts";
import type { ChirpId, ServedChirp } from "../api/types.ts";
import { friends, friendToken, loadFriends } from "../state/friends.ts";
import { me } from "../state/session.ts";
import { Held } from "./queue.ts";
import { sendOther } from "./requests.ts";
import type { Entry, Like } from "./write.ts";

/** `followWaits` says whether a follow of that author is still in the outbox. */
export function sendEntry(
  { id: key, write }: Entry,
  followWaits: (userId: string) => boolean,
): Promise<WriteResult> {
  switch (write.kind) {
    case "like":
      return sendLike(write, key, followWaits(write.chirp.userId));
    case "unlike":
      return send("DELETE", api.like(write.chirp, me), { key });
    default:
      return sendOther(write, key);
  }
}

async function sendLike({ chirp, likeToken }: Like, key: string, followWaits: boolean): Promise<WriteResult> {
  const path = api.like(chirp, me);
  if (chirp.userId === me) return send("PUT", path, { key });
  if (followWaits) throw new Held("the follow has to go first");

  // The like service judges the token, as this computer's clock may be wrong.
  const kept = likeToken ?? friendToken(chirp.userId);
  try {
    if (kept) return await send("PUT", path, { key, headers: { "Friend-Token": kept } });
  } catch (error) {
    if (!asProblem(error).code.startsWith("friend_token_")) throw error;
  }
  return send("PUT", path, { key, headers: { "Friend-Token": await freshToken(chirp) } });
}

async function freshToken(chirp: ChirpId): Promise<string> {
  const token = await fetchToken(chirp).catch((error) => {
    throw asProblem(error).transient ? new Held("a new friend token is needed") : error;
  });
  if (token) return token;
  throw new Problem(403, "friend_token_invalid", `only followers of @${chirp.userId} can like their chirps`);
}

/** A follower's token is the friend service's to give. Anyone else's comes with a reply or a reposted chirp. */
async function fetchToken(chirp: ChirpId): Promise<string | undefined> {
  if (friends.peek()?.includes(chirp.userId) ?? true) await loadFriends();
  const follows = friends.peek()?.includes(chirp.userId);
  return follows ? friendToken(chirp.userId) : (await get<ServedChirp>(api.chirp(chirp))).likeToken;
}
