import type { ChirpId, Screen, Service } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import type { ScheduleWrite } from "../state/scheduled.ts";

/** Something that the user did, which the server must hear of. */
export type Write =
  | { kind: "post"; chirp: ChirpId; message: string }
  | { kind: "delete"; chirp: ChirpId; message: string }
  | ScheduleWrite
  | Like
  | { kind: "follow" | "unfollow"; friendId: string }
  | { kind: Screen | `un${Screen}`; otherId: string };

export interface Like {
  kind: "like" | "unlike";
  chirp: ChirpId;
  message: string;
}

export interface Entry {
  /** The Idempotency-Key of every try, from any tab. */
  id: string;
  /** When it was made, in milliseconds. It rises from entry to entry, even if the clock is set back. */
  time: number;
  write: Write;
  /** Why the server refused it for good. The entry then stays until the user has seen it. */
  refusal?: string;
}

const serviceByKind = {
  post: "chirp",
  delete: "chirp",
  schedule: "chirp",
  unschedule: "chirp",
  like: "like",
  unlike: "like",
  follow: "friend",
  unfollow: "friend",
  block: "friend",
  unblock: "friend",
  mute: "friend",
  unmute: "friend",
} as const satisfies Record<Write["kind"], Service>;

export function serviceOf(write: Write): Service {
  return serviceByKind[write.kind];
}

/** The chirp or the person that a write is about. */
export function subjectOf(write: Write): string {
  if ("chirp" in write) return chirpKey(write.chirp);
  return "friendId" in write ? write.friendId : write.otherId;
}

/** Which list a write changes, and whether it puts its subject on it. */
export function screenOf(kind: Screen | `un${Screen}`): [Screen, boolean] {
  return [kind.endsWith("block") ? "block" : "mute", !kind.startsWith("un")];
}
