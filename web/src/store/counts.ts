// A chirp's replies and reposts. Like its likes, they come as absolute counts, and the newest wins.

import type { ServedCounts } from "../api/types.ts";

/** `reposted` says whether the user is among the `reposts`. */
export type Counts = Required<ServedCounts>;

export const noCounts: Counts = { replies: 0, reposts: 0, countsVersion: 0, reposted: false };

export function isOlder({ replies, countsVersion = 0 }: ServedCounts, than: Counts): boolean {
  return replies !== undefined && countsVersion < than.countsVersion;
}

/** Some services send a chirp without its counts, which changes nothing. */
export function withServed(counts: Counts, served: ServedCounts): Counts {
  const { replies, reposts = 0, countsVersion = 0, reposted = counts.reposted } = served;
  if (replies === undefined || isOlder(served, counts)) return counts;
  return { replies, reposts, countsVersion, reposted };
}

/**
 * With the user's repost made or taken back, unless the counts show that already. The response to it has
 * no counts, but any that include it will have a higher version than these.
 */
export function withOwnRepost(counts: Counts, reposted = counts.reposted): Counts {
  if (reposted === counts.reposted) return counts;
  const reposts = Math.max(0, counts.reposts + (reposted ? 1 : -1));
  return { ...counts, reposts, reposted, countsVersion: counts.countsVersion + 1 };
}
