import type { ChirpId, Screen, Service } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import type { Attachment } from "../pictures/uploads.ts";
import type { ScheduleWrite } from "../state/scheduled.ts";

/** Something that the user did, which the server must hear of. */
export type Write =
  | Post
  | { kind: "delete" | "repost" | "unrepost"; chirp: ChirpId; message: string }
  | ScheduleWrite
  | Like
  | { kind: "follow" | "unfollow"; friendId: string }
  | { kind: Screen | `un${Screen}`; otherId: string };

export interface Post {
  kind: "post";
  chirp: ChirpId;
  message: string;
  replyTo?: ChirpId;
  pictures?: readonly Attachment[];
}

export interface Like {
  kind: "like" | "unlike";
  chirp: ChirpId;
  message: string;
  /** The chirp's own proof, if it came with one. */
  likeToken?: string;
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
  repost: "chirp",
  unrepost: "chirp",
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
