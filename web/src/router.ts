// Navigation within the page: plain links, the History API, and places that come back.

import { signal } from "@preact/signals";
import { read, thisTab, write } from "./lib/storage.ts";
import { currentPlace, type Place } from "./place.ts";
import { parseRoute, type Route } from "./routes.ts";

export interface Visit extends Place {
  route: Route;
  /** The place of this entry in the tab's history, counting from the first that was Chirper's. */
  depth: number;
}

/** By depth. They outlast a reload, but an address that is opened afresh has no state and starts anew. */
const places = new Map<number, Place>(
  history.state === null ? [] : read<[number, Place][]>("places", thisTab),
);

export const visit = signal(currentVisit());

export function navigate(path: string, options: { replace?: boolean; keepScroll?: boolean } = {}): void {
  const { depth } = visit.peek();
  const replace = options.replace || path === location.pathname + location.search;
  places.set(depth, currentPlace(path));
  places.set(replace ? depth : depth + 1, { scroll: options.keepScroll ? scrollY : 0 });
  if (replace) history.replaceState(depth, "", path);
  else history.pushState(depth + 1, "", path);
  visit.value = currentVisit();
}

/** Goes back, or to `otherwise` if going back would leave Chirper. */
export function goBack(otherwise: string): void {
  if (visit.peek().depth > 0) history.back();
  else navigate(otherwise);
}

export function startRouter(): void {
  // The browser would restore the position before the page is drawn.
  history.scrollRestoration = "manual";
  history.replaceState(visit.peek().depth, "");
  addEventListener("pageshow", () => write("places", undefined, thisTab));
  addEventListener("pagehide", () =>
    write("places", [...places.set(visit.peek().depth, currentPlace())], thisTab),
  );
  addEventListener("popstate", () => {
    places.set(visit.peek().depth, currentPlace());
    visit.value = currentVisit();
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const path = link?.getAttribute("href");
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!path?.startsWith("/") || modified || event.defaultPrevented) return;
    event.preventDefault();
    navigate(path, { keepScroll: link?.hasAttribute("data-keep-scroll") });
  });
}

function currentVisit(): Visit {
  const depth = typeof history.state === "number" ? history.state : 0;
  return { route: parseRoute(new URL(location.href)), depth, scroll: 0, ...places.get(depth) };
}
