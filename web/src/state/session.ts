// Who is signed in. The proof is an HttpOnly cookie that the page never sees; this is only the name.
// A change of user loads the page afresh, so nothing in memory can pass from one user to the next.

import { Problem } from "../api/problem.ts";
import { keys, read, seal, thisTab, write } from "../lib/storage.ts";
import { to } from "../routes.ts";
import { resume } from "./health.ts";

/** The signed-in user's id, or "" for a visitor. It is fixed for the life of the page. */
export const me = read<string>("session") ?? "";

/** Longer than any request may take. */
const longestChange = 25_000;

/** Why the session ended, if a refusal doesn't say. */
let unexplained = "expired";

/** The next page is loading, and a reload would cancel that. */
let leaving = false;

export function outboxPrefix(userId: string): string {
  return `outbox.${userId}.`;
}

export function draftPrefix(userId: string): string {
  return `draft.${userId}.`;
}

export function beginSession(userId: string, next: string): void {
  forget((key) => key !== "session" && key !== "changed" && !isUnsent(key, userId));
  if (!write("session", userId))
    throw new Problem(0, "no_storage", "let this site store data, and try again");
  leaveFor(next);
}

/** Forgets everything, in every tab. `farewell` names what the sign-in page then says. */
export function endSession(farewell?: string): void {
  // The session goes last, so that other tabs have dropped their drafts when they hear of it.
  forget((key) => key !== "session");
  write("session", undefined);
  forgetThisTab();
  leaveFor(farewell ? `${to.signIn()}#${farewell}` : to.signIn());
}

/** The server no longer accepts the cookie. Unsent writes and drafts stay, for when the same user signs in again. */
export function expireSession(reason = unexplained): void {
  if (!me || read("session") !== me || isResetting()) return;
  // Nobody is coming back for them, and after a restore the id may be somebody else's.
  if (reason === "deleted" || reason === "account_lost") {
    endSession(reason);
    return;
  }
  // For the other tabs, which look at it when the session goes.
  write("ended", reason);
  leaveUnsent(reason);
}

/** A socket may have opened under an older cookie, so only a request can tell whether this one has ended. */
export function noteSocketClosed(closeReason?: string): void {
  // To a request, a token whose key was revoked looks like a forgery.
  if (closeReason === "unauthorized: key_revoked") unexplained = "key_revoked";
  if (closeReason?.startsWith("unauthorized")) resume();
}

/**
 * Runs a request that ends the cookie's token, such as a change of password. Other requests, from any tab,
 * may be refused before its response brings the new cookie, and that must not sign the user out.
 */
export async function changeSession<T>(request: () => Promise<T>): Promise<T> {
  write("changed", Date.now() + longestChange);
  try {
    return await request();
  } finally {
    write("changed", Date.now());
  }
}

/** Whether a request sent at this time may have had a cookie that the page itself was replacing. */
export function racedChange(sentAt: number): boolean {
  const ahead = (read<number>("changed") ?? 0) - sentAt;
  // Further ahead than two requests take, the clock has been set back.
  return ahead >= 0 && ahead < 2 * longestChange;
}

/** Follows a sign-in or sign-out made in another tab, or while this page sat in the back-forward cache. */
export function followOtherTabs(): void {
  addEventListener("storage", followSession);
  addEventListener("pageshow", followSession);
}

export function followSession(): void {
  const current = read<string>("session") ?? "";
  if (current === me || leaving) return;
  const ended = !current && read<string>("ended");
  // This tab may have stored something between the other's leaving and hearing of it.
  if (ended) {
    if (!isResetting()) leaveUnsent(ended);
    return;
  }
  if (!current) forget(() => true);
  forgetThisTab();
  seal();
  location.reload();
}

/** Whoever needs a reset link often has an ended session too, and leaving would lose the link's code. */
function isResetting(): boolean {
  return location.pathname === to.reset;
}

function leaveUnsent(reason: string): void {
  forget((key) => key !== "ended" && !isUnsent(key, me));
  leaveFor(`${to.signIn(location.pathname + location.search)}#${reason}`);
}

function isUnsent(key: string, userId: string): boolean {
  return key.startsWith(outboxPrefix(userId)) || key.startsWith(draftPrefix(userId));
}

function forget(which: (key: string) => boolean): void {
  for (const key of keys().filter(which)) write(key, undefined);
}

function forgetThisTab(): void {
  for (const key of ["draft", "places"]) write(key, undefined, thisTab);
}

function leaveFor(path: string): void {
  leaving = true;
  seal();
  location.replace(path);
}
