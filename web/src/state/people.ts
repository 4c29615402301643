import { api } from "../api/paths.ts";
import { Problem } from "../api/problem.ts";
import { get } from "../api/request.ts";
import type { User } from "../api/types.ts";
import { Cache } from "../lib/cache.ts";
import { keep, read } from "../lib/storage.ts";

/** Display names from wherever they were seen. They are kept, as the friend service may be down. */
export const names = new Cache<string>(2000, read("names"));

/** Profiles by id; null for an id that nobody has. */
export const users = new Cache<User | null>(1000);

export function nameOf(userId: string): string {
  return names.get(userId) ?? userId;
}

export function keepNames(): void {
  keep("names", () => names.entries());
}

export async function loadUser(userId: string): Promise<User | null> {
  const user = await get<User>(api.user(userId)).catch((error) => {
    if (error instanceof Problem && error.code === "not_found") return null;
    throw error;
  });
  users.set(userId, user);
  if (user) names.set(userId, user.name);
  return user;
}

const loading = new Map<string, Promise<User | null>>();

const expired = new WeakSet<User>();

/** Makes findUser fetch each profile again. Until then the old one shows. */
export function expireUsers(): void {
  for (const [, user] of users.entries()) if (user) expired.add(user);
}

/** Like loadUser, but content with a profile already fetched or on its way. */
export async function findUser(userId: string): Promise<User | null> {
  const known = users.get(userId);
  if (known && !expired.has(known)) return known;
  const request = loading.get(userId) ?? loadUser(userId).finally(() => loading.delete(userId));
  loading.set(userId, request);
  return request;
}
