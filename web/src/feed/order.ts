import type { ChirpId, ChirpRef } from "../api/types.ts";
import { compareText } from "../lib/pagedList.ts";
import { microseconds } from "../text/time.ts";

export function chirpKey({ userId, uuid }: ChirpId): string {
  return `${userId}/${uuid}`;
}

/** The id alone, for a request or for storing. */
export function idOf({ userId, uuid }: ChirpId): ChirpId {
  return { userId, uuid };
}

export function oldestFirst(a: ChirpRef, b: ChirpRef): number {
  return newestFirst(b, a);
}

/** The server's order: by timestamp, author and uuid, all descending. */
export function newestFirst(a: ChirpRef, b: ChirpRef): number {
  return (
    microseconds(b.timestamp) - microseconds(a.timestamp) ||
    compareText(b.userId, a.userId) ||
    compareText(b.uuid, a.uuid)
  );
}
