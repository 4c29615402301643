// Counting likes once. Every source gives an absolute count with the offset at which it was true,
// so the page never adds anything up: it keeps the count with the highest offset.

export interface Tally {
  likes: number;
  offset: number;
  /** Whether the user is among the `likes`. It has its own offset, as others' likes say nothing of it. */
  liked: boolean;
  likedOffset: number;
  /** Whether `liked` came from the like itself. A read joins two tables, and may catch one behind. */
  firstHand: boolean;
}

export const noLikes: Tally = { likes: 0, offset: 0, liked: false, likedOffset: 0, firstHand: false };

/** A count from someone else's like. */
export function withCount(tally: Tally, likes: number, offset: number): Tally {
  return offset < tally.offset ? tally : { ...tally, likes, offset };
}

/** A count from a read, which says `liked` only to a signed-in reader. */
export function withRead(tally: Tally, likes: number, offset: number, liked?: boolean): Tally {
  const counted = withCount(tally, likes, offset);
  const outdated = offset < tally.likedOffset || (offset === tally.likedOffset && tally.firstHand);
  return liked === undefined || outdated
    ? counted
    : { ...counted, liked, likedOffset: offset, firstHand: false };
}

/** Whether `withRead` would keep any of the tally against this read. */
export function outvotes(tally: Tally, offset: number, liked = tally.liked): boolean {
  return offset < tally.offset || (offset === tally.likedOffset && tally.firstHand && liked !== tally.liked);
}

/** The same to look at, but any count replaces it. */
export function withoutOffsets({ likes, liked }: Tally): Tally {
  return { ...noLikes, likes, liked };
}

/** The user's own like or unlike, from its response or from the socket. */
export function withOwnLike(tally: Tally, likes: number, offset: number, liked: boolean): Tally {
  if (offset < tally.likedOffset) return tally;
  return { ...withCount(tally, likes, offset), liked, likedOffset: offset, firstHand: true };
}

/** What to show while a wish waits in the outbox. It adds nothing if the count includes it already. */
export function withWish(tally: Tally, liked = tally.liked): { likes: number; liked: boolean } {
  return { likes: Math.max(Number(liked), tally.likes + Number(liked) - Number(tally.liked)), liked };
}
