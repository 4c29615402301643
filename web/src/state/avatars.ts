// A chirp doesn't carry its author's avatar, so the page asks the media service for all those on the screen at once.

import { batch } from "@preact/signals";
import { api } from "../api/paths.ts";
import { get } from "../api/request.ts";
import type { User } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { hasCurrentAvatar, moment, putAvatar } from "../store/people.ts";
import { hasMedia } from "./health.ts";

const perRequest = 100;

/** Milliseconds in which the rest of a list gets to ask too. */
const gathering = 20;

const wanted = new Set<string>();

export function wantAvatar(userId: string): void {
  if (hasCurrentAvatar(userId) || !hasMedia.peek()) return;
  wanted.add(userId);
  // In an outage the job picks its own time.
  if (!loading.problem.peek()?.transient) loading.runIn(gathering);
}

const loading = new Job(async () => {
  while (wanted.size > 0) {
    const [userIds, askedAt] = [[...wanted].slice(0, perRequest), moment()];
    const found = await get<Pick<User, "userId" | "avatarUrl">[]>(api.avatars(userIds));
    const urls = new Map(found.map(({ userId, avatarUrl }) => [userId, avatarUrl]));
    batch(() => {
      for (const userId of userIds) {
        wanted.delete(userId);
        putAvatar(userId, urls.get(userId), askedAt);
      }
    });
  }
});
