// Navigation within the page: plain links, the History API, and scroll positions that come back.

import { signal } from "@preact/signals";
import { parseRoute, type Route } from "./routes.ts";

export interface Visit {
  route: Route;
  /** The place of this entry in the tab's history, counting from the first that was Chirper's. */
  depth: number;
  /** Where the window should be scrolled once the page is drawn. */
  scroll: number;
}

const scrolls = new Map<number, number>();

export const visit = signal(currentVisit());

export function navigate(path: string, options: { replace?: boolean; keepScroll?: boolean } = {}): void {
  const { depth } = visit.peek();
  const replace = options.replace || path === location.pathname + location.search;
  scrolls.set(depth, scrollY);
  scrolls.set(replace ? depth : depth + 1, options.keepScroll ? scrollY : 0);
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
  addEventListener("popstate", () => {
    scrolls.set(visit.peek().depth, scrollY);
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
  return { route: parseRoute(new URL(location.href)), depth, scroll: scrolls.get(depth) ?? 0 };
}
