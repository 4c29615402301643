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

/** What a list holds of a chirp: its id, and the time that orders it. In the feed that may be a repost's. */
export interface ChirpRef extends ChirpId {
  timestamp: string;
  /** In the feed: who of the user and their friends has reposted it, the earliest first. */
  repostedBy?: string[];
}

export interface Picture {
  id: string;
  url: string;
  thumbnailUrl: string;
  width: number;
  height: number;
  alt?: string;
}

/** A picture that the media service has, with the ticket by which its uploader can use it. */
export interface Upload extends Picture {
  ticket: string;
}

/** A chirp as it was posted. The copy in a notification lacks the links. */
export interface Chirp extends ChirpId {
  timestamp: string;
  message: string;
  replyTo?: ChirpId;
  media?: Picture[];
  mentions?: Span[];
  hashtags?: Span[];
  urls?: Span[];
}

/** A chirp as a service sends it, with whatever that service knows of its author and its counts. */
export interface ServedChirp extends Chirp, ServedCounts {
  name?: string;
  likes?: number;
  /** The offset in the like log of the event that set `likes`. */
  likesOffset?: number;
  liked?: boolean;
  /** Lets the user like a reply or a reposted chirp without following its author. */
  likeToken?: string;
  repostedBy?: string[];
  repostedByName?: string;
  /** Its place in the feed, if a repost brought it in. */
  repostedAt?: string;
}

export interface ServedCounts {
  replies?: number;
  reposts?: number;
  /** It grows with each change of those two. */
  countsVersion?: number;
  reposted?: boolean;
}

/** Why a thread has a placeholder in a chirp's place. */
export type Absence = "deleted" | "hidden" | "blocked";

/** A chirp with what it answers. */
export interface Thread<Item> {
  /** The start of the conversation, if the ancestors don't reach it. */
  root?: Item;
  /** The nearest ones, oldest first. */
  ancestors: Item[];
  chirp: Item;
}

export interface User {
  userId: string;
  name: string;
  bio?: string;
  avatarUrl?: string;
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
  kind: "like" | "follow" | "mention" | "reply" | "repost";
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
  | { kind: "chirp" | "reply"; chirp: ServedChirp }
  | ({ kind: "repost"; chirp: ServedChirp | null } & ChirpId)
  | ({ kind: "counts" } & ChirpId & ServedCounts)
  | ({ kind: "deleted" } & ChirpId)
  | ({ kind: "likes"; likes: number; likesOffset: number; likerId: string; liked: boolean } & ChirpId)
  | { kind: "name"; userId: string; name: string }
  | { kind: "notifications"; after: string }
  | { kind: "heartbeat" };
