// Who is signed in. The proof is an HttpOnly cookie that the page never sees; this is only the name.
// A change of user loads the page afresh, so nothing in memory can pass from one user to the next.

import { Problem } from "../api/problem.ts";
import { keys, read, seal, thisTab, write } from "../lib/storage.ts";
import { to } from "../routes.ts";

/** The signed-in user's id, or "" for a visitor. It is fixed for the life of the page. */
export const me = read<string>("session") ?? "";

export function outboxPrefix(userId: string): string {
  return `outbox.${userId}.`;
}

export function draftPrefix(userId: string): string {
  return `draft.${userId}.`;
}

export function beginSession(userId: string, next: string): void {
  forgetAllButUnsent(userId);
  if (!write("session", userId))
    throw new Problem(0, "no_storage", "let this site store data, and try again");
  leaveFor(next);
}

export function endSession(): void {
  // The session goes last, so that other tabs have dropped their drafts when they hear of it.
  forget((key) => key !== "session");
  write("session", undefined);
  write("draft", undefined, thisTab);
  leaveFor(to.signIn());
}

/** The server no longer accepts the cookie. Unsent writes and drafts stay, for when the same user signs in again. */
export function expireSession(): void {
  if (!me || read("session") !== me) return;
  forgetAllButUnsent(me);
  leaveFor(`${to.signIn(location.pathname + location.search)}#expired`);
}

/** Follows a sign-in or sign-out made in another tab, or while this page sat in the back-forward cache. */
export function followOtherTabs(): void {
  const check = () => {
    const current = read<string>("session") ?? "";
    if (current === me) return;
    // This tab may have stored something between the other's signing out and hearing of it.
    if (!current) forgetAllButUnsent(me);
    seal();
    location.reload();
  };
  addEventListener("storage", check);
  addEventListener("pageshow", check);
}

function forgetAllButUnsent(userId: string): void {
  forget((key) => !key.startsWith(outboxPrefix(userId)) && !key.startsWith(draftPrefix(userId)));
}

function forget(which: (key: string) => boolean): void {
  for (const key of keys().filter(which)) write(key, undefined);
}

function leaveFor(path: string): void {
  seal();
  location.replace(path);
}
