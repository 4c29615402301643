// Every person that the page knows, held once. Lists hold ids, and look here when they are drawn.
//
// The friend service's profile is current when it is asked for, so the one that was asked for last wins.
// Other services have copies of the name, which may lag. A copy stands in until there is a profile,
// and one that disagrees with the page is a reason to ask for the profile again.

import { signal } from "@preact/signals";
import type { User } from "../api/types.ts";
import { Cache } from "../lib/cache.ts";
import { keep, read } from "../lib/storage.ts";

interface Person {
  /** Null for an id that nobody has. */
  user?: User | null;
  /** The name, while there is no `user`. It is `kept` if it is from an earlier visit. */
  standIn?: { name: string; kept: boolean };
  /** From the profile or from the media service, whichever was asked for last. */
  avatar?: { url?: string; askedAt: number };
  /** The moments at which `user` was asked for, and at which there was last a sign of a change. */
  askedAt: number;
  changedAt: number;
}

const stranger: Person = { askedAt: 0, changedAt: 0 };

const people = new Cache<Person>(6000);
const allExpiredAt = signal(0);
let moments = 0;

/** A number above all earlier ones, to tell which of two things came first. */
export function moment(): number {
  return ++moments;
}

/** Null for an id that nobody has, and undefined until the friend service has answered. */
export function userOf(userId: string): User | null | undefined {
  return personOf(userId).user;
}

/** The id stands in for a name that the page hasn't heard. */
export function nameOf(userId: string): string {
  return nameIn(personOf(userId)) ?? userId;
}

export function avatarOf(userId: string): string | undefined {
  return personOf(userId).avatar?.url;
}

export function hasCurrentAvatar(userId: string): boolean {
  return (personOf(userId).avatar?.askedAt ?? 0) > expiryOf(userId);
}

export function allNames(): [userId: string, name: string][] {
  return people.entries().flatMap(([userId, person]) => {
    const name = nameIn(person);
    return name ? [[userId, name]] : [];
  });
}

/** Why the name should be asked for, if it should. */
export function doubtOnName(userId: string): "unknown" | "kept" | "changed" | undefined {
  const { user, standIn, askedAt, changedAt } = personOf(userId);
  if (changedAt > askedAt) return "changed";
  if (standIn) return standIn.kept ? "kept" : undefined;
  return user === undefined ? "unknown" : undefined;
}

/** A profile that was asked for before this moment may be out of date. */
export function expiryOf(userId: string): number {
  return Math.max(personOf(userId).changedAt, allExpiredAt.value);
}

export function isCurrent(userId: string): boolean {
  return personOf(userId).askedAt > expiryOf(userId);
}

export function putUser(userId: string, user: User | null, askedAt: number): void {
  if (askedAt > personOf(userId).askedAt) update(userId, { user, askedAt, standIn: undefined });
  putAvatar(userId, user?.avatarUrl, askedAt);
}

export function putAvatar(userId: string, url: string | undefined, askedAt: number): void {
  if (askedAt > (personOf(userId).avatar?.askedAt ?? 0)) update(userId, { avatar: { url, askedAt } });
}

/** Takes a name from another service's copy. */
export function putName(userId: string, name: string): void {
  const person = personOf(userId);
  const agrees = nameIn(person) === name;
  if (!person.user && (!agrees || person.standIn?.kept)) update(userId, { standIn: { name, kept: false } });
  if (!agrees && (person.user !== undefined || person.standIn?.kept === false)) markChanged(userId);
}

export function markChanged(userId: string): void {
  update(userId, { changedAt: moment() });
}

/** Has each profile fetched again when it is next shown. Until then the old one shows. */
export function expireUsers(): void {
  allExpiredAt.value = moment();
}

/** Names are kept, as the friend service may be down at the next visit. */
export function keepNames(): void {
  for (const [userId, name] of read<[string, string][]>("names") ?? []) {
    update(userId, { standIn: { name, kept: true } });
  }
  keep("names", allNames);
}

function personOf(userId: string): Person {
  return people.get(userId) ?? stranger;
}

function nameIn({ user, standIn }: Person): string | undefined {
  return user?.name ?? standIn?.name;
}

function update(userId: string, change: Partial<Person>): void {
  people.set(userId, { ...personOf(userId), ...change });
}
