import assert from "node:assert/strict";
import { test } from "node:test";
import { newestFirst } from "../src/feed/order.ts";
import { relativeTime, timeAgo } from "../src/text/time.ts";
import { chirpAt } from "./chirps.ts";

test("chirps are ordered to the microsecond, though zeros are trimmed", () => {
  const ordered = ["01Z", "00.5Z", "00.120001Z", "00.12Z", "00.000001Z", "00Z"].map((end) => ({
    ...chirpAt(0),
    timestamp: `2026-01-01T00:00:${end}`,
  }));
  assert.deepEqual(ordered.toReversed().sort(newestFirst), ordered);
});

test("chirps of one instant are ordered by author, then uuid", () => {
  const ordered = [{ ...chirpAt(0), uuid: "b" }, { ...chirpAt(0), uuid: "a" }, chirpAt(0, "finch")];
  assert.deepEqual(ordered.toReversed().sort(newestFirst), ordered);
});

test("times are relative for a week", () => {
  const now = new Date(2026, 5, 20, 12).getTime();
  const ago = (seconds: number) => relativeTime(new Date(now - seconds * 1000).toISOString(), now, "en-US");
  const day = 86_400;
  assert.deepEqual([-300, 59, 60, 3599, 3600, day, 7 * day, 365 * day].map(ago), [
    "now",
    "now",
    "1m",
    "59m",
    "1h",
    "1d",
    "Jun 13",
    "Jun 20, 2025",
  ]);
});

test("a time can end a sentence", () => {
  const now = new Date(2026, 5, 20, 12).getTime();
  const ago = (hours: number) => timeAgo(new Date(now - hours * 3_600_000).toISOString(), now, "en-US");
  assert.deepEqual([0, 0.5, 30, 240].map(ago), ["just now", "30m ago", "1d ago", "Jun 10"]);
});
