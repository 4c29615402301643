import { signal } from "@preact/signals";

const key = "chirper.console.token";

/**
 * The operator's token. Session storage is this port's alone, unlike a cookie, and ends with the tab,
 * so a later program on the same port finds nothing.
 */
export const token = signal(storage()?.getItem(key) ?? "");

/** Why the last token was dropped. */
export const refusal = signal("");

/** Takes a token, or a whole link with one. */
export function signIn(typed: string): void {
  token.value = typed
    .trim()
    .replace(/^.*#token=|^bearer\s+/i, "")
    .replace(/[^\w.-]/g, "");
  refusal.value = token.value ? "" : "Paste a token, or the whole link.";
  storage()?.setItem(key, token.value);
}

export function signOut(reason: string): void {
  token.value = "";
  refusal.value = reason;
  storage()?.removeItem(key);
}

/** A browser that blocks storage throws. The token then lasts until a reload. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
