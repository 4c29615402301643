import { signal } from "@preact/signals";
import { signIn } from "./session.ts";

/** The words of the fragment: "#/history/like" is ["history", "like"]. */
export const route = signal<string[]>([]);

/** What follows a "?" in the fragment. A view keeps there what should outlast a reload. */
export const query = signal<Record<string, string | undefined>>({});

export function setQuery(values: Record<string, string | undefined>): void {
  const text = String(
    new URLSearchParams(Object.entries(values).filter((pair): pair is [string, string] => !!pair[1])),
  );
  history.replaceState(null, "", `#/${route.value.join("/")}${text && `?${text}`}`);
  follow();
}

export function startRouter(): void {
  addEventListener("hashchange", follow);
  follow();
}

function follow(): void {
  if (location.hash.startsWith("#token=")) {
    signIn(location.hash);
    history.replaceState(null, "", "/");
  }
  const [path = "", search] = location.hash.split("?");
  route.value = path.split("/").slice(1);
  query.value = Object.fromEntries(new URLSearchParams(search));
}
