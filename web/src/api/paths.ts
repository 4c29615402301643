import type { ChirpId, Screen } from "./types.ts";

const escaped = encodeURIComponent;

/** The API's routes that the page uses. */
export const api = {
  users: "/api/users",
  login: "/api/login",
  logout: "/api/logout",
  passwordReset: "/api/password-reset",
  archives: "/api/archive",
  status: "/api/status",
  liveChirps: "/api/chirpstream/live",

  user: (id: string) => `/api/users/${escaped(id)}`,
  password: (id: string) => `${api.user(id)}/password`,
  sessions: (id: string) => `${api.user(id)}/sessions`,
  session: (id: string, sessionId: string) => `${api.sessions(id)}/${escaped(sessionId)}`,
  archive: (service: string, id: string) => `${api.archives}/${escaped(service)}/${escaped(id)}`,
  friend: (id: string, friendId: string) => `${api.user(id)}/friends/${escaped(friendId)}`,
  friendTokens: (id: string) => `${api.user(id)}/friend-tokens`,
  followers: (id: string) => `${api.user(id)}/followers?limit=30`,
  screens: (id: string, screen: Screen) => `${api.user(id)}/${screen}s`,
  screen: (id: string, screen: Screen, otherId: string) => `${api.screens(id, screen)}/${escaped(otherId)}`,

  chirps: (id: string) => `/api/chirps/${escaped(id)}`,
  chirp: (chirp: ChirpId) => `${api.chirps(chirp.userId)}/${escaped(chirp.uuid)}`,
  likers: (chirp: ChirpId) => `${api.chirp(chirp)}/likes?limit=30`,
  like: (chirp: ChirpId, likerId: string) => `${api.chirp(chirp)}/likes/${escaped(likerId)}`,
  thread: (chirp: ChirpId) => `${api.chirp(chirp)}/thread`,
  replies: (chirp: ChirpId) => `${api.chirp(chirp)}/replies`,
  repost: (chirp: ChirpId, userId: string) => `${api.chirp(chirp)}/reposts/${escaped(userId)}`,

  media: (id: string) => `/api/media/${escaped(id)}`,
  avatars: (ids: string[]) => `/api/avatars?users=${ids.map(escaped).join()}`,

  scheduled: (id: string) => `/api/scheduled/${escaped(id)}`,
  scheduledChirp: (chirp: ChirpId) => `${api.scheduled(chirp.userId)}/${escaped(chirp.uuid)}`,

  updates: (id: string) => `/api/activity/${escaped(id)}/updates`,
  notifications: (id: string) => `/api/activity/${escaped(id)}/notifications`,
  notificationsRead: (id: string) => `${api.notifications(id)}/read`,

  presence: "/api/presence",
  searchChirps: (query: string) => `/api/search/chirps?q=${escaped(query)}`,
  searchPeople: (query: string) => `/api/search/users?q=${escaped(query)}`,
  trending: (limit: number) => `/api/search/trending?limit=${limit}`,
};
