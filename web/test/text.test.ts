import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { nameError, passwordError } from "../src/text/account.ts";
import { altError, clean, cleanName, measureMessage } from "../src/text/message.ts";
import { parseUserId } from "../src/text/userId.ts";

type Cleaned = { why?: string; typed: string; stored: string | null };

// The server's tests read the same file.
const cases: {
  length: { why: string; unit: string; times: number; accepted: boolean }[];
  userIds: Cleaned[];
  names: Cleaned[];
  messages: Cleaned[];
  newPasswords: { typed: string; accepted: boolean }[];
} = JSON.parse(readFileSync(new URL("../../kit/text/testdata/cases.json", import.meta.url), "utf8"));

for (const { why, unit, times, accepted } of cases.length) {
  test(`length: ${why}`, () => assert.equal(measureMessage(unit.repeat(times)).acceptable, accepted));
}

for (const { typed, stored } of cases.userIds) {
  test(`user id: ${JSON.stringify(typed)}`, () => assert.equal(parseUserId(typed) ?? null, stored));
}

for (const { why, typed, stored } of cases.names) {
  test(`name: ${why}`, () => assert.equal(nameError(typed) ? null : cleanName(typed), stored));
}

for (const { why, typed, stored } of cases.messages) {
  test(`message: ${why}`, () => assert.equal(measureMessage(typed).acceptable ? clean(typed) : null, stored));
}

for (const { typed, accepted } of cases.newPasswords) {
  test(`password: ${typed}`, () => assert.equal(!passwordError(typed), accepted));
}

test("white space is what Go calls white space", () => {
  assert.equal(clean("\u0085\u00a0 a \r\n b\u3000"), "a \n b");
  assert.equal(clean("\ufeffa\ufeff"), "\ufeffa\ufeff");
});

test("bytes are counted after composing", () => {
  const accents = (count: number) => `e\u0301${"\u0334".repeat(count)}`;
  assert.equal(measureMessage(accents(5119)).tooManyBytes, false);
  assert.equal(measureMessage(accents(5120)).tooManyBytes, true);
});

test("a letter that only lower-cases to ASCII is no user id", () => {
  assert.equal(parseUserId("\u212aite"), undefined);
});

test("a name is measured in characters", () => {
  assert.equal(nameError("🐦‍⬛".repeat(50)), undefined);
  assert.equal(nameError("🐦‍⬛".repeat(51)), "That’s 1 character too long.");
  assert.equal(nameError("  "), "Enter a name.");
});

test("a chirp with pictures needs no words, and a description has a limit of its own", () => {
  assert.deepEqual([measureMessage(" \n", true).acceptable, measureMessage(" \n").acceptable], [true, false]);
  assert.equal(altError(` ${"🐦".repeat(1500)}\r\n`), undefined);
  assert.equal(altError("a".repeat(1501)), "That’s 1 character too long.");
});
