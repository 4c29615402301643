// People to follow, from the follows and mentions around the user.

import { signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { get } from "../api/request.ts";
import { feed } from "../feed/feed.ts";
import { Job } from "../lib/job.ts";
import { chirpOf } from "../store/chirps.ts";
import { findUser } from "./people.ts";
import { me } from "./session.ts";

/** What `chirper dev` creates on its first start, unless told not to. */
export const demo = { userIds: ["wren", "finch", "robin"], password: "chirper-demo" };

const most = 12;
const friendsAsked = 5;

export interface Suggestion {
  userId: string;
  reason: string;
}

export const suggestions = signal<readonly Suggestion[] | undefined>(undefined);

export const loadSuggestions = new Job(async () => {
  const following = (me && (await findUser(me))?.friends) || [];
  const candidates = (await gather(following))
    .filter(({ userId }) => userId !== me && !following.includes(userId))
    .filter(({ userId }, i, all) => all.findIndex((other) => other.userId === userId) === i)
    .slice(0, most);
  const found = await Promise.all(candidates.map(({ userId }) => findUser(userId)));
  suggestions.value = candidates.filter((_, i) => found[i]);
});

async function gather(following: string[]): Promise<Suggestion[]> {
  const because = (reason: string, ids: string[]) => ids.slice(0, 100).map((userId) => ({ userId, reason }));
  const followers = me ? await get<string[]>(api.followers(me)) : [];
  const friends = await Promise.all(following.slice(0, friendsAsked).map(findUser));
  const mentioned = (feed.items.peek() ?? [])
    .flatMap((id) => chirpOf(id)?.mentions ?? [])
    .map(({ value }) => value);
  return [
    ...because("Follows you", followers),
    ...friends.flatMap((friend) => (friend ? because(`Followed by @${friend.userId}`, friend.friends) : [])),
    ...because("Mentioned in your feed", mentioned),
    ...because("Demo account", demo.userIds),
  ];
}
