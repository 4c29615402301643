// Where a reader is on a page, and how they get back there while the page is still loading.

export interface Place {
  scroll: number;
  /** The link by which they left: the nth in the page's main part with this address. */
  link?: { path: string; nth: number };
}

const patience = { toArrive: 10_000, toSettle: 1000 };
const ownMoves = ["wheel", "touchstart", "pointerdown", "keydown"];

export function currentPlace(leavingFor?: string): Place {
  const links = linksTo(leavingFor);
  if (!leavingFor || links.length === 0) return { scroll: scrollY };
  const nth = Math.max(0, links.indexOf(document.activeElement as HTMLElement));
  return { scroll: scrollY, link: { path: leavingFor, nth } };
}

/**
 * Goes to a place, and again whenever the page changes, until it has settled or the reader moves.
 * Scrolling to the foot of a list loads more of it, so this reaches any depth. Returns a way to give up.
 */
export function returnTo({ scroll, link }: Place): () => void {
  scrollTo(0, scroll);
  if (scroll === 0 && !link) return () => {};

  const changes = new MutationObserver(approach);
  let timer = setTimeout(stop, patience.toArrive);
  let arrived = false;

  function approach() {
    if (scroll > 0) scrollTo(0, scroll);
    const target = link && linksTo(link.path)[link.nth];
    if (arrived || scrollY < scroll - 1 || (link && !target)) return;
    arrived = true;
    target?.focus({ preventScroll: true });
    clearTimeout(timer);
    timer = setTimeout(stop, patience.toSettle);
  }
  function stop() {
    changes.disconnect();
    clearTimeout(timer);
    for (const move of ownMoves) removeEventListener(move, stop);
  }

  changes.observe(document.body, { childList: true, subtree: true });
  for (const move of ownMoves) addEventListener(move, stop, { passive: true });
  approach();
  return stop;
}

/** For a row that is about to go: the focus moves to the next, or the one before, or the heading. */
export function passFocusOn(inside: Element | null): void {
  // Not at once: a dialog that closes gives the focus back to the row.
  setTimeout(focusBeside(inside));
}

/** The same, for a control whose row may go or stay. */
export function passFocusOnIfGone(control: Element): void {
  const move = focusBeside(control);
  setTimeout(() => control.isConnected || move());
}

function focusBeside(inside: Element | null): () => void {
  const row = inside?.closest(".row");
  const neighbour = row?.nextElementSibling ?? row?.previousElementSibling;
  const control = neighbour?.querySelector<HTMLElement>("a:not([tabindex]), button");
  return () =>
    (control?.isConnected ? control : document.querySelector("h1"))?.focus({ preventScroll: true });
}

function linksTo(path?: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("main a")].filter((a) => a.getAttribute("href") === path);
}
