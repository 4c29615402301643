// The feed without the activity service: the page merges its friends' timelines itself.

import { effect } from "@preact/signals";
import { api } from "../api/paths.ts";
import { Socket } from "../api/socket.ts";
import type { ChirpRef, ServedChirp } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import type { Page } from "../lib/pagedList.ts";
import { getChirps } from "../state/chirps.ts";
import { friends } from "../state/friends.ts";
import { resumed } from "../state/health.ts";
import { me } from "../state/session.ts";
import { addPosted, feed, replaceFeed } from "./feed.ts";
import { mergeTimelines } from "./merge.ts";

const requestsAtOnce = 4;

/** Builds the feed from the chirp service until the returned function is called. */
export function startFallback(): () => void {
  // Without the list of friends, the result would pass for a feed in which nobody has chirped.
  return effect(() => friends.value && follow([me, ...friends.value]));
}

function follow(userIds: string[]): () => void {
  let stopped = false;

  // The socket brings only new chirps, so counts and deletes come from reading again,
  // at a pace that costs the chirp service the same however many are followed.
  const rebuild = new Job(async () => {
    const page = await feed.deepen(await mergeTimelines(await firstPages(userIds, () => stopped)));
    if (stopped) return;
    replaceFeed("chirp", userIds, page);
    if (!document.hidden) rebuild.runIn(Math.max(5000, 500 * userIds.length));
  });

  const socket: Socket<ServedChirp> = new Socket(api.liveChirps, {
    onOpen: () => socket.send({ userIds }),
    onFrame: addPosted,
  });

  const unsubscribe = resumed.subscribe(() => {
    socket.wake();
    rebuild.run();
  });

  return () => {
    stopped = true;
    unsubscribe();
    rebuild.stop();
    socket.close();
  };
}

async function firstPages(userIds: string[], stopped: () => boolean): Promise<Page<ChirpRef>[]> {
  const pages: Page<ChirpRef>[] = [];
  for (let i = 0; i < userIds.length && !stopped(); i += requestsAtOnce) {
    const some = userIds.slice(i, i + requestsAtOnce);
    pages.push(...(await Promise.all(some.map((id) => getChirps(api.chirps(id))))));
  }
  return pages;
}
