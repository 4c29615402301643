/** A mention, tag or URL. `start` and `end` count UTF-8 bytes of the message. */
export interface Span {
  value: string;
  start: number;
  end: number;
}

/** A chirp is identified by both fields: two authors may pick the same uuid. */
export interface ChirpId {
  userId: string;
  uuid: string;
}

/** What a list holds of a chirp: its id, and the time that orders it. */
export interface ChirpRef extends ChirpId {
  timestamp: string;
}

/** A chirp as it was posted. The copy in a notification lacks the links. */
export interface Chirp extends ChirpRef {
  message: string;
  mentions?: Span[];
  hashtags?: Span[];
  urls?: Span[];
}

/** A chirp as a service sends it, with whatever that service knows of its author and its likes. */
export interface ServedChirp extends Chirp {
  name?: string;
  likes?: number;
  /** The offset in the like log of the event that set `likes`. */
  likesOffset?: number;
  liked?: boolean;
}

export interface User {
  userId: string;
  name: string;
  bio?: string;
  friends: string[];
  followerCount: number;
  /** Whether `followerCount` includes the reader. */
  followed?: boolean;
}

/** The two ways to keep someone out of sight. */
export type Screen = "block" | "mute";

export interface FriendToken {
  friendId: string;
  token: string;
}

export interface Notification {
  id: number;
  kind: "like" | "follow" | "mention";
  actorId: string;
  actorName?: string;
  time: string;
  read: boolean;
  chirp?: Chirp;
}

export type FoundPerson = Pick<User, "userId" | "name">;

export interface Trend {
  tag: string;
  spelling?: string;
  count: number;
}

export interface Presence {
  userId: string;
  online: boolean;
  lastSeen: string | null;
}

/** The services that take writes. */
export const services = ["friend", "chirp", "like", "activity"] as const;
export type Service = (typeof services)[number];

export interface Snapshot {
  friends: string[];
  chirps: ServedChirp[];
  next: string | null;
}

/** A frame of /api/activity/{id}/updates. */
export type Update =
  | ({ kind: "feed" } & Snapshot)
  | { kind: "chirp"; chirp: ServedChirp }
  | ({ kind: "deleted" } & ChirpId)
  | ({ kind: "likes"; likes: number; likesOffset: number; likerId: string; liked: boolean } & ChirpId)
  | { kind: "name"; userId: string; name: string }
  | { kind: "notifications"; after: string }
  | { kind: "heartbeat" };
