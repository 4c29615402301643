import type { ChirpId } from "./api/types.ts";
import { parseServiceId, parseUserId } from "./text/userId.ts";

export type ProfileTab = "chirps" | "following" | "followers";

export type ChirpTab = "replies" | "likes";

export const settingsTabs = ["account", "sessions", "blocked", "muted"] as const;
export type SettingsTab = (typeof settingsTabs)[number];

export type Route =
  | { page: "home" | "notifications" | "outbox" | "scheduled" | "editProfile" | "reset" | "missing" }
  | { page: "settings"; tab: SettingsTab }
  | { page: "signIn" | "signUp"; next: string }
  | { page: "search" | "people"; query: string }
  | { page: "tag"; tag: string }
  | { page: "profile"; userId: string; tab: ProfileTab }
  | { page: "chirp"; chirp: ChirpId; tab: ChirpTab };

const withNext = (path: string, next = "/") =>
  next === "/" ? path : `${path}?next=${encodeURIComponent(next)}`;

const withQuery = (path: string, query = "") => (query ? `${path}?q=${encodeURIComponent(query)}` : path);

/** The address of every page. */
export const to = {
  home: "/",
  notifications: "/notifications",
  outbox: "/outbox",
  scheduled: "/scheduled",
  settings: (tab: SettingsTab = "account") => `/settings${tab === "account" ? "" : `/${tab}`}`,
  editProfile: "/settings/profile",
  reset: "/reset",
  signIn: (next?: string) => withNext("/signin", next),
  signUp: (next?: string) => withNext("/signup", next),
  search: (query?: string) => withQuery("/search", query),
  people: (query?: string) => withQuery("/people", query),
  tag: (tag: string) => `/tags/${encodeURIComponent(tag)}`,
  profile: (userId: string, tab: ProfileTab = "chirps") => `/@${userId}${tab === "chirps" ? "" : `/${tab}`}`,
  chirp: ({ userId, uuid }: ChirpId, tab: ChirpTab = "replies") =>
    `/@${userId}/chirps/${encodeURIComponent(uuid)}${tab === "replies" ? "" : `/${tab}`}`,
};

export function parseRoute(url: URL): Route {
  const parts = decodeParts(url.pathname);
  if (!parts) return { page: "missing" };
  const [first = "", second] = parts;
  if (first.startsWith("@")) return parseProfile(parts);
  if (first === "tags" && second && parts.length === 2) {
    return { page: "tag", tag: second.normalize("NFC").toLowerCase() };
  }
  const path = `/${parts.join("/")}`;
  const tab = settingsTabs.find((name) => to.settings(name) === path);
  if (tab) return { page: "settings", tab };
  switch (path) {
    case to.home:
      return { page: "home" };
    case to.notifications:
      return { page: "notifications" };
    case to.outbox:
      return { page: "outbox" };
    case to.scheduled:
      return { page: "scheduled" };
    case to.reset:
      return { page: "reset" };
    case to.editProfile:
      return { page: "editProfile" };
    case to.signIn():
      return { page: "signIn", next: parseNext(url) };
    case to.signUp():
      return { page: "signUp", next: parseNext(url) };
    case to.search():
      return { page: "search", query: url.searchParams.get("q") ?? "" };
    case to.people():
      return { page: "people", query: url.searchParams.get("q") ?? "" };
    default:
      return { page: "missing" };
  }
}

function parseProfile([handle = "", tab, uuid, ...rest]: string[]): Route {
  const userId = parseUserId(handle) ?? parseServiceId(handle);
  const likes = rest.join() === "likes";
  if (!userId || (rest.length > 0 && !likes)) return { page: "missing" };
  if (tab === "chirps" && uuid) {
    return { page: "chirp", chirp: { userId, uuid: canonicalUuid(uuid) }, tab: likes ? "likes" : "replies" };
  }
  if (!tab) return { page: "profile", userId, tab: "chirps" };
  if (!uuid && (tab === "following" || tab === "followers")) return { page: "profile", userId, tab };
  return { page: "missing" };
}

/** The server takes other spellings too, and responds with this one. */
function canonicalUuid(typed: string): string {
  const digits = typed.toLowerCase().replace(/%(20|7b|7d)|^urn:uuid:|[\s{}-]/g, "");
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12})$/, "$1-$2-$3-$4-$5");
}

/** Where to go after signing in: only ever a page of this site, whatever the link says. */
function parseNext(url: URL): string {
  const next = url.searchParams.get("next") ?? "/";
  if (!URL.canParse(next, url)) return "/";
  const { origin, pathname, search } = new URL(next, url);
  return origin === url.origin && !pathname.startsWith("//") ? pathname + search : "/";
}

function decodeParts(path: string): string[] | undefined {
  try {
    return path.split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    return undefined;
  }
}
