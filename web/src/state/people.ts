// Reading profiles into the store.

import { api } from "../api/paths.ts";
import { Problem } from "../api/problem.ts";
import { get } from "../api/request.ts";
import type { User } from "../api/types.ts";
import { expiryOf, isCurrent, moment, putUser, userOf } from "../store/people.ts";
import { checkFriends } from "./friends.ts";
import { me } from "./session.ts";

/** The latest request for each person, while it is on its way. */
const loading = new Map<string, { askedAt: number; done: Promise<void> }>();

export async function loadUser(userId: string): Promise<void> {
  const askedAt = moment();
  const done = getUser(userId).then((user) => putUser(userId, user, askedAt));
  loading.set(userId, { askedAt, done });
  try {
    await done;
  } finally {
    if (loading.get(userId)?.done === done) loading.delete(userId);
  }
}

/** Like loadUser, but content with a current profile, or with one that is on its way. */
export async function findUser(userId: string): Promise<User | null | undefined> {
  if (!isCurrent(userId)) {
    const request = loading.get(userId);
    await (request && request.askedAt > expiryOf(userId) ? request.done : loadUser(userId));
  }
  return userOf(userId);
}

async function getUser(userId: string): Promise<User | null> {
  try {
    const user = await get<User>(api.user(userId));
    if (userId === me) checkFriends(user.friends);
    return user;
  } catch (error) {
    if (error instanceof Problem && error.code === "not_found") return null;
    throw error;
  }
}
