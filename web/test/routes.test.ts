import assert from "node:assert/strict";
import { test } from "node:test";
import { parseRoute, to } from "../src/routes.ts";

const parse = (path: string) => parseRoute(new URL(path, "http://chirper.test"));

test("every address leads back to its page", () => {
  const chirp = { userId: "reed-warbler", uuid: "0c0ffee0" };
  assert.deepEqual(parse(to.home), { page: "home" });
  assert.deepEqual(parse(to.chirp(chirp)), { page: "chirp", chirp, tab: "replies" });
  assert.deepEqual(parse(to.chirp(chirp, "likes")), { page: "chirp", chirp, tab: "likes" });
  assert.deepEqual(parse(to.tag("ไก่")), { page: "tag", tag: "ไก่" });
  assert.deepEqual(parse(to.search("#東京 &")), { page: "search", query: "#東京 &" });
  assert.deepEqual(parse(to.people("a&b #c")), { page: "people", query: "a&b #c" });
  assert.deepEqual(parse(to.profile("wren", "followers")), {
    page: "profile",
    userId: "wren",
    tab: "followers",
  });
  assert.deepEqual(parse(to.signIn("/people?q=a")), { page: "signIn", next: "/people?q=a" });
});

test("an address may be typed loosely", () => {
  assert.deepEqual(parse("/%40Wren/"), { page: "profile", userId: "wren", tab: "chirps" });
  assert.deepEqual(parse("/@%7EPolls"), { page: "profile", userId: "~polls", tab: "chirps" });
});

test("anything else is missing", () => {
  for (const path of ["/nest", "/@", "/@wren/nest", "/@wren/chirps/a/b", "/tags", "/tags/%E0"]) {
    assert.deepEqual(parse(path), { page: "missing" }, path);
  }
});

test("signing in never leads to another site", () => {
  for (const next of [
    "https://example.org",
    "//example.org",
    "/\\example.org",
    "/.//example.org",
    "javascript:1",
  ]) {
    assert.deepEqual(parse(to.signIn(next)), { page: "signIn", next: "/" }, next);
  }
});
