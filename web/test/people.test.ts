import assert from "node:assert/strict";
import { test } from "node:test";
import {
  avatarOf,
  doubtOnName,
  expireUsers,
  hasCurrentAvatar,
  isCurrent,
  markChanged,
  moment,
  nameOf,
  putAvatar,
  putName,
  putUser,
} from "../src/store/people.ts";

const user = (userId: string, name: string) => ({ userId, name, friends: [], followerCount: 0 });

test("copies of a name that disagree are settled by the profile", () => {
  assert.deepEqual([nameOf("bob"), doubtOnName("bob")], ["bob", "unknown"]);
  putName("bob", "Robert");
  assert.deepEqual([nameOf("bob"), doubtOnName("bob")], ["Robert", undefined]);
  putName("bob", "Bobby");
  assert.equal(doubtOnName("bob"), "changed");
  putUser("bob", user("bob", "Robert"), moment());
  putName("bob", "Robert");
  assert.deepEqual([nameOf("bob"), doubtOnName("bob")], ["Robert", undefined]);
  putName("bob", "Bobby");
  assert.deepEqual([nameOf("bob"), doubtOnName("bob")], ["Robert", "changed"]);
});

test("a profile that was asked for before a change or a gap is not current", () => {
  for (const outdate of [() => markChanged("cat"), expireUsers]) {
    const askedAt = moment();
    outdate();
    putUser("cat", user("cat", "Cat"), askedAt);
    assert.ok(!isCurrent("cat"));
    putUser("cat", user("cat", "Cat"), moment());
    assert.ok(isCurrent("cat"));
  }
});

test("of a profile's avatar and the media service's, the one that was asked for last wins", () => {
  const [first, second, third] = [moment(), moment(), moment()];
  putUser("dove", { ...user("dove", "Dove"), avatarUrl: "/new" }, second);
  putAvatar("dove", "/old", first);
  assert.deepEqual([avatarOf("dove"), hasCurrentAvatar("dove")], ["/new", true]);
  putAvatar("dove", undefined, third);
  expireUsers();
  assert.deepEqual([avatarOf("dove"), hasCurrentAvatar("dove")], [undefined, false]);
});
