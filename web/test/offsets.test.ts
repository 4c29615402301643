import assert from "node:assert/strict";
import { test } from "node:test";
import { afterHeader, type Offsets, withPosition } from "../src/api/offsets.ts";

test("reads wait for the highest offset of each partition", () => {
  const positions = ["like:0:9", "like:0:10", "like:0:2", "like:1:3", "chirp:0:1"];
  const offsets = positions.reduce<Offsets>((all, position) => withPosition(all, position, 0), {});
  assert.equal(afterHeader(offsets, 1000), "like:0:10,like:1:3,chirp:0:1");
});

test("reads stop waiting for an old write", () => {
  const offsets = withPosition(withPosition({}, "like:0:9", 0), "chirp:2:4", 20_000);
  assert.equal(afterHeader(offsets, 40_000), "chirp:2:4");
});
