// Whom the user follows, and the tokens that prove it to the like service. Both are kept,
// so that liking goes on while the friend service is down.

import { signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { get } from "../api/request.ts";
import type { FriendToken } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { keep, read } from "../lib/storage.ts";
import { me } from "./session.ts";

/** Tokens last an hour, so an outage finds at least 45 minutes left on them. */
const renewEvery = 15 * 60_000;

/** The follows that the server has confirmed, sorted; undefined until it has been asked. */
export const friends = signal(read<readonly string[]>("friends"));

const tokens = signal<ReadonlyMap<string, string>>(new Map(read<[string, string][]>("tokens")));

let ownChanges = 0;

export function friendToken(friendId: string): string | undefined {
  return tokens.peek().get(friendId);
}

export async function loadFriends(): Promise<void> {
  const before = ownChanges;
  const response = await get<FriendToken[]>(api.friendTokens(me));
  // A follow that landed meanwhile may be missing from this response.
  if (ownChanges !== before) return loadFriends();
  tokens.value = new Map(response.map(({ friendId, token }) => [friendId, token]));
  setFriends(response.map(({ friendId }) => friendId));
}

/** The activity service's list, when it differs from ours. It may lag, so it counts only if friend is down. */
let hint: readonly string[] | undefined;

const renewal = new Job(async () => {
  try {
    await loadFriends();
    renewal.runIn(renewEvery);
  } catch (error) {
    if (hint) setFriends(hint);
    throw error;
  }
});

export function keepFriends(): void {
  keep("friends", () => friends.value);
  keep("tokens", () => [...tokens.value]);
  renewal.run();
}

export function followed({ friendId, token }: FriendToken): void {
  noteOwnChange();
  tokens.value = new Map(tokens.peek()).set(friendId, token);
  setFriends([...(friends.peek() ?? []), friendId]);
}

export function unfollowed(friendId: string): void {
  noteOwnChange();
  setFriends((friends.peek() ?? []).filter((id) => id !== friendId));
}

/** Notices a follow or unfollow made on another device. */
export function compareFriends(ids: readonly string[]): void {
  hint = agrees(ids) ? undefined : ids;
  checkFriends(ids);
}

/** Reads the list again if it differs from another copy. */
export function checkFriends(ids: readonly string[]): void {
  if (!agrees(ids)) renewal.run();
}

function agrees(ids: readonly string[]): boolean {
  return friends.peek()?.join() === ids.toSorted().join();
}

/** The response to a retry is the first response, which may be out of date, so the list is read again. */
function noteOwnChange(): void {
  ownChanges++;
  renewal.runIn(1000);
}

function setFriends(ids: readonly string[]): void {
  const sorted = [...new Set(ids)].sort();
  hint = undefined;
  if (!agrees(sorted)) friends.value = sorted;
}
