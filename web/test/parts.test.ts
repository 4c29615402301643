import assert from "node:assert/strict";
import { test } from "node:test";
import { splitMessage, urlLabel } from "../src/text/parts.ts";

test("spans count bytes, not UTF-16 units", () => {
  const parts = splitMessage({
    message: "🐦 @Wren's #ไก่!",
    mentions: [{ value: "wren", start: 5, end: 10 }],
    hashtags: [{ value: "ไก่", start: 13, end: 23 }],
  });
  assert.deepEqual(
    parts.map(({ kind, text }) => [kind, text]),
    [
      ["text", "🐦 "],
      ["mention", "@Wren"],
      ["text", "'s "],
      ["hashtag", "#ไก่"],
      ["text", "!"],
    ],
  );
});

test("only http and https become links, whatever the server marks", () => {
  for (const url of ["javascript:alert(1)", "data:text/html,x", "//example.org", "https://"]) {
    const parts = splitMessage({ message: url, urls: [{ value: url, start: 0, end: url.length }] });
    assert.deepEqual(parts, [{ kind: "text", text: url, value: "" }]);
  }
});

test("no text is lost or repeated, even if spans overlap", () => {
  const message = "\ufeff@wren#nest";
  const parts = splitMessage({
    message,
    mentions: [{ value: "wren", start: 3, end: 8 }],
    hashtags: [{ value: "nest", start: 6, end: 13 }],
  });
  assert.equal(parts.map((part) => part.text).join(""), message);
});

test("a link's label shows where it really goes", () => {
  assert.equal(urlLabel("https://example.org/"), "example.org");
  assert.equal(urlLabel("https://example.org@example.net/a"), "example.net/a");
  assert.equal(urlLabel("https://example.org/\u202etxt"), "example.org/%E2%80%AEtxt");
  assert.equal(urlLabel("https://example.org/wiki/Птицы"), "example.org/wiki/Птицы");
  assert.equal(urlLabel("https://example.org/%E9%B3%A5%2F%FF"), "example.org/鳥%2F%FF");
  assert.equal(urlLabel(`https://example.org/${"a".repeat(99)}`), `example.org/${"a".repeat(25)}…`);
});
