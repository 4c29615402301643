// Counting likes once. Every source gives an absolute count with the offset at which it was true,
// so the page never adds anything up: it keeps the count with the highest offset.

export interface Tally {
  likes: number;
  offset: number;
  /** Whether the user is among the `likes`. */
  liked: boolean;
  /** The offset of the user's own last like or unlike that the page saw, or -1. */
  ownOffset: number;
}

export const noLikes: Tally = { likes: 0, offset: 0, liked: false, ownOffset: -1 };

/** A count from a read or from someone else's like. Only a signed-in read says `liked`. */
export function withCount(tally: Tally, likes: number, offset: number, liked?: boolean): Tally {
  if (offset < tally.offset) return tally;
  const newer = liked !== undefined && offset > tally.ownOffset;
  return { ...tally, likes, offset, liked: newer ? liked : tally.liked };
}

/** The user's own like or unlike, from its answer or from the socket. */
export function withOwnLike(tally: Tally, likes: number, offset: number, liked: boolean): Tally {
  if (offset < tally.ownOffset) return tally;
  return { ...withCount(tally, likes, offset), liked, ownOffset: offset };
}

/** What to show while a wish waits in the outbox. It adds nothing if the count includes it already. */
export function withWish(tally: Tally, liked = tally.liked): { likes: number; liked: boolean } {
  return { likes: Math.max(Number(liked), tally.likes + Number(liked) - Number(tally.liked)), liked };
}
