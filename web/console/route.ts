import { signal } from "@preact/signals";
import { signIn } from "./session.ts";

/** The words of the fragment: "#/history/like" is ["history", "like"]. */
export const route = signal<string[]>([]);

export function startRouter(): void {
  addEventListener("hashchange", follow);
  follow();
}

function follow(): void {
  if (location.hash.startsWith("#token=")) {
    signIn(location.hash);
    history.replaceState(null, "", "/");
  }
  route.value = location.hash.split("/").slice(1);
}
