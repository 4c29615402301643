import { useEffect } from "preact/hooks";
import { findUser, nameOf, names } from "../state/people.ts";

/** A display name, in a box of its own so that nothing in it can reorder the text around it. */
export function Name({ userId }: { userId: string }) {
  useEffect(() => {
    // The id stands in for a name that can't be had.
    if (!names.get(userId)) findUser(userId).catch(() => {});
  }, [userId]);

  return <bdi class="name">{nameOf(userId)}</bdi>;
}

export function Handle({ userId }: { userId: string }) {
  return <span class="handle">@{userId}</span>;
}
