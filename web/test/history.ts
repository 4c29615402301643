// A random history of a small Chirper, from a seed.

import type { Chirp, ServedChirp, User } from "../src/api/types.ts";
import { chirpAt } from "./chirps.ts";

export const reader = "ann";

export class Dice {
  constructor(private state: number) {}

  /** A whole number from 0 up to, but not including, `n`. */
  below(n: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * n);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }
}

export interface Post {
  chirp: Chirp;
  deleted: boolean;
  likers: string[];
  likesOffset: number;
}

export interface Account {
  userId: string;
  name: string;
  followers: string[];
}

/** All that the server knows at one time. */
export interface World {
  /** Newest first. */
  posts: Post[];
  accounts: Account[];
}

export type Act =
  | { kind: "post" | "delete" | "like" | "unlike"; actor: string; post: Post }
  | { kind: "follow" | "unfollow" | "rename"; actor: string; account: Account };

/** Each act, with the world just after it. No two seeds share an id, except the reader's. */
export function history(seed: number, dice: Dice): { act: Act; world: World }[] {
  const others = [`bob${seed}`, `cat${seed}`];
  let world: World = {
    posts: [],
    accounts: others.map((userId) => ({ userId, name: userId, followers: [] })),
  };
  return Array.from({ length: 25 }, (_, i) => {
    world = structuredClone(world);
    return { act: change(world, dice.pick([reader, ...others]), 100 * seed + i, dice), world };
  });
}

function change({ posts, accounts }: World, actor: string, time: number, dice: Dice): Act {
  const post: Post | undefined = dice.pick(posts.filter(({ deleted }) => !deleted));
  const account = dice.pick(accounts);
  const roll = dice.below(10);
  if (roll < 3 && account.userId === actor) {
    account.name = `Name ${time}`;
    return { kind: "rename", actor, account };
  }
  if (roll < 3) return { kind: toggle(account.followers, actor) ? "follow" : "unfollow", actor, account };
  if (roll < 4 && post) {
    post.deleted = true;
    return { kind: "delete", actor: post.chirp.userId, post };
  }
  if (roll < 8 && post) {
    post.likesOffset = time;
    return { kind: toggle(post.likers, actor) ? "like" : "unlike", actor, post };
  }
  const { likes: _, ...chirp } = chirpAt(time, actor);
  const posted = { chirp, deleted: false, likers: [], likesOffset: 0 };
  posts.unshift(posted);
  return { kind: "post", actor, post: posted };
}

/** Reports whether the id is in the list afterwards. */
function toggle(ids: string[], id: string): boolean {
  const had = ids.includes(id);
  if (had) ids.splice(ids.indexOf(id), 1);
  else ids.push(id);
  return !had;
}

export function served({ chirp, likers, likesOffset }: Post): ServedChirp {
  return { ...chirp, likes: likers.length, likesOffset, liked: likers.includes(reader) };
}

export function profile({ userId, name, followers }: Account): User {
  const followed = followers.includes(reader);
  return { userId, name, bio: `About ${name}`, friends: [], followerCount: followers.length, followed };
}
