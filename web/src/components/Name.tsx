import { useEffect, useRef } from "preact/hooks";
import { resumed } from "../state/health.ts";
import { findUser } from "../state/people.ts";
import { doubtOnName, expiryOf, nameOf } from "../store/people.ts";

/** How long the feed gets to confirm a name from the last visit, which saves asking for each. */
const patience = 1000;

/** A display name, in a box of its own so that nothing in it can reorder the text around it. */
export function Name({ userId }: { userId: string }) {
  // A long list can push a name that is on the screen out of the store. Asking again would push out the next.
  const known = useRef<string | undefined>(undefined);
  const why = doubtOnName(userId);
  if (why !== "unknown") known.current = userId;
  const doubt = why === "unknown" && known.current === userId ? undefined : why;
  useEffect(() => {
    if (!doubt) return;
    // If this fails, what the page has stays until the next try.
    const timer = setTimeout(() => findUser(userId).catch(() => {}), doubt === "kept" ? patience : 0);
    return () => clearTimeout(timer);
  }, [userId, doubt, doubt && expiryOf(userId), doubt && resumed.value]);

  return <bdi class="name">{nameOf(userId)}</bdi>;
}

export function Handle({ userId }: { userId: string }) {
  return <span class="handle">@{userId}</span>;
}
