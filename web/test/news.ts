// Every way in which the page hears of a history. Each piece of news also notes what it tells, in `Facts`.

import type { ChirpRef } from "../src/api/types.ts";
import { timelineOf } from "../src/feed/feed.ts";
import { applyUpdate } from "../src/feed/updates.ts";
import { outbox } from "../src/outbox/outbox.ts";
import type { Write } from "../src/outbox/write.ts";
import { loadChirp, takeChirps } from "../src/state/chirps.ts";
import { notificationList, takeNotifications } from "../src/state/notifications.ts";
import { loadUser } from "../src/state/people.ts";
import { answerLater } from "./browser.ts";
import { type Account, type Act, type Post, profile, reader, served, type World } from "./history.ts";

export type News = () => unknown;

/** The newest of all that the page has been told. Chirps go by uuid. */
export class Facts {
  readonly deleted = new Set<string>();
  /** The chirp as of the newest count, and as of the newest word on the reader's own like. */
  readonly counted = new Map<string, Post>();
  readonly liked = new Map<string, Post>();
  readonly accounts = new Map<string, Account & { time: number }>();
  readonly followed = new Set<string>();
  readonly waiting = new Map<string, Write>();
  /** By list, what its last response had and what was announced since. A timeline goes by its author. */
  readonly lists = new Map<string, Post[]>();
  found: ChirpRef[] = [];

  count(post: Post, tellsOwnLike = true): void {
    for (const newest of tellsOwnLike ? [this.counted, this.liked] : [this.counted]) {
      const known = newest.get(post.chirp.uuid);
      if (!known || post.likesOffset > known.likesOffset) newest.set(post.chirp.uuid, post);
    }
  }

  announce(post: Post): void {
    this.count(post);
    for (const list of ["feed", post.chirp.userId]) this.lists.get(list)?.push(post);
  }
}

/** The responses that reads would get at this time. */
export function reads({ posts, accounts }: World, time: number, facts: Facts): (() => News)[] {
  const live = posts.filter(({ deleted }) => !deleted);
  const friends = accounts.map(({ userId }) => userId);
  const nameOf = ({ chirp }: Post) => accounts.find(({ userId }) => userId === chirp.userId)?.name;
  const counting = (list: string, items: Post[]) => {
    facts.lists.set(list, [...items]);
    for (const post of items) facts.count(post);
    return items.map((post) => ({ ...served(post), name: nameOf(post) }));
  };

  const snapshot = () => applyUpdate({ kind: "feed", friends, chirps: counting("feed", live), next: null });
  const timeline = (userId: string) => () => {
    const own = live.filter(({ chirp }) => chirp.userId === userId);
    timelineOf(userId).replace({ items: takeChirps(counting(userId, own)) });
  };
  const search = () => {
    facts.lists.set("search", live);
    facts.found = takeChirps(live.map((post) => ({ ...post.chirp, name: nameOf(post) })));
  };
  const mentions = () => {
    facts.lists.set("notifications", live);
    const page = live.map((post, i) => {
      const { chirp } = post;
      const about = { actorId: chirp.userId, actorName: nameOf(post), time: chirp.timestamp, chirp };
      return { id: live.length - i, kind: "mention" as const, read: false, ...about };
    });
    notificationList.replace({ items: takeNotifications(page) });
  };
  const oneChirp = (post: Post) => {
    const response = post.deleted
      ? Response.json({ code: "not_found" }, { status: 404 })
      : Response.json(served(post));
    const deliver = answerLater(() => loadChirp(post.chirp), response);
    return () => {
      if (post.deleted) facts.deleted.add(post.chirp.uuid);
      else facts.count(post);
      return deliver();
    };
  };
  const oneUser = (account: Account) => {
    const deliver = answerLater(() => loadUser(account.userId), Response.json(profile(account)));
    return () => {
      const known = facts.accounts.get(account.userId);
      if (!known || time > known.time) facts.accounts.set(account.userId, { ...account, time });
      return deliver();
    };
  };

  return [
    ...[snapshot, search, mentions, ...[reader, ...friends].map(timeline)].map((news) => () => news),
    ...posts.map((post) => () => oneChirp(post)),
    ...accounts.map((account) => () => oneUser(account)),
  ];
}

export function frame(act: Act, facts: Facts): void {
  if ("account" in act) {
    if (act.kind === "rename") applyUpdate({ kind: "name", userId: act.actor, name: act.account.name });
    return;
  }
  const { post, kind, actor } = act;
  const { userId, uuid } = post.chirp;
  if (kind === "post") {
    facts.announce(post);
    applyUpdate({ kind: "chirp", chirp: served(post) });
  } else if (kind === "delete") {
    facts.deleted.add(uuid);
    applyUpdate({ kind: "deleted", userId, uuid });
  } else {
    facts.count(post, actor === reader);
    const count = { likes: post.likers.length, likesOffset: post.likesOffset };
    applyUpdate({ kind: "likes", userId, uuid, ...count, likerId: actor, liked: kind === "like" });
  }
}

/** One of the reader's own acts enters the outbox, and then lands or is refused. */
export function ownWrite(act: Act, time: number, refused: boolean, facts: Facts): News[] {
  const id = String(time);
  const write = (
    "post" in act
      ? { kind: act.kind, chirp: act.post.chirp, message: act.post.chirp.message }
      : { kind: act.kind, friendId: act.account.userId }
  ) as Write;
  const add = () => {
    facts.waiting.set(id, write);
    outbox.hear({ kind: "added", entry: { id, time, write } });
  };
  const answer = () => {
    facts.waiting.delete(id);
    outbox.hear(
      refused ? { kind: "refused", id, reason: "No." } : { kind: "landed", id, answer: land(act, facts) },
    );
  };
  return [add, answer];
}

function land(act: Act, facts: Facts) {
  if ("account" in act) {
    const friendId = act.account.userId;
    facts.followed[act.kind === "follow" ? "add" : "delete"](friendId);
    return { body: { friendId, token: "token" } };
  }
  const { post, kind } = act;
  if (kind === "post") facts.announce(post);
  else if (kind === "delete") facts.deleted.add(post.chirp.uuid);
  else facts.count(post);
  return { body: served(post), position: `like:0:${post.likesOffset}` };
}
