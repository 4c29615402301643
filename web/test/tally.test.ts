import assert from "node:assert/strict";
import { test } from "node:test";
import { noLikes, type Tally, withCount, withOwnLike, withRead, withWish } from "../src/store/tally.ts";

function* orders<T>(items: T[]): Generator<T[]> {
  if (items.length === 0) yield [];
  for (const [i, item] of items.entries()) {
    for (const rest of orders(items.toSpliced(i, 1))) yield [item, ...rest];
  }
}

test("a like is counted once, in whatever order the news of it comes", () => {
  const news = [
    (tally: Tally) => withRead(tally, 1, 4, false), // a read from before
    (tally: Tally) => withOwnLike(tally, 2, 5, true), // the response
    (tally: Tally) => withOwnLike(tally, 2, 5, true), // the socket
    (tally: Tally) => withRead(tally, 2, 5, false), // a read that has the count but not yet the liker
    (tally: Tally) => withCount(tally, 3, 9), // someone else's like
  ];
  for (const order of orders(news)) {
    assert.deepEqual(withWish(order.reduce((tally, hear) => hear(tally), noLikes)), {
      likes: 3,
      liked: true,
    });
  }
});

test("the late response to a like doesn't undo the unlike after it", () => {
  for (const unliked of [withOwnLike(noLikes, 0, 6, false), withRead(noLikes, 0, 6, false)]) {
    assert.deepEqual(withWish(withOwnLike(unliked, 1, 5, true)), { likes: 0, liked: false });
  }
});

test("a later read tells of an unlike made on another device", () => {
  const liked = withOwnLike(noLikes, 1, 5, true);
  assert.deepEqual(withWish(withRead(liked, 0, 8, false)), { likes: 0, liked: false });
});

test("a waiting like adds one, unless it has landed unanswered", () => {
  assert.deepEqual(withWish(withRead(noLikes, 2, 4, false), true), { likes: 3, liked: true });
  assert.deepEqual(withWish(withOwnLike(noLikes, 3, 5, true), true), { likes: 3, liked: true });
  assert.deepEqual(withWish(withOwnLike(noLikes, 3, 5, true), false), { likes: 2, liked: false });
});
