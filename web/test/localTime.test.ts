import assert from "node:assert/strict";
import { test } from "node:test";
import { clockAt, momentsAt, scheduleError, suggestedTime } from "../src/text/localTime.ts";

const inUtc = (moments: number[]) => moments.map((moment) => new Date(moment).toISOString().slice(0, 16));

test("a time on the clock is no moment in a gap, and two in a repeated hour", () => {
  const cases: [zone: string, clock: string, utc: string[]][] = [
    ["America/New_York", "2027-03-14T01:59", ["2027-03-14T06:59"]],
    ["America/New_York", "2027-03-14T02:30", []],
    ["America/New_York", "2027-03-14T03:00", ["2027-03-14T07:00"]],
    ["America/New_York", "2027-11-07T01:30", ["2027-11-07T05:30", "2027-11-07T06:30"]],
    ["America/Santiago", "2023-09-03T00:00", []],
    ["Australia/Lord_Howe", "2027-04-04T01:45", ["2027-04-03T14:45", "2027-04-03T15:15"]],
    ["Pacific/Auckland", "2027-09-26T02:00", []],
    ["Asia/Kathmandu", "2027-01-01T00:00", ["2026-12-31T18:15"]],
    ["UTC", "", []],
  ];
  for (const [zone, clock, utc] of cases) {
    process.env.TZ = zone;
    assert.deepEqual(inUtc(momentsAt(clock)), utc, `${clock} in ${zone}`);
    for (const moment of momentsAt(clock)) assert.equal(clockAt(moment), clock);
  }
});

test("a time that can't be used gets its cause", () => {
  process.env.TZ = "America/New_York";
  const now = Date.parse("2027-01-01T12:00Z");
  const error = (clock: string) => scheduleError(clock, momentsAt(clock)[0], now) ?? "";
  assert.equal(error("2027-01-01T07:01"), "");
  assert.match(error("2027-01-01T07:00"), /has passed/);
  assert.match(error("2028-01-01T07:01"), /within a year/);
  assert.match(error("20277-01-01T07:00"), /within a year/);
  assert.match(error("2027-03-14T02:30"), /go forward/);
  assert.match(error(""), /Enter a date/);
  assert.match(scheduleError("2027-11-07T01:30", undefined, now) ?? "", /comes twice/);
});

test("the suggested time is a full hour on the user's clock", () => {
  process.env.TZ = "Asia/Kathmandu";
  assert.equal(clockAt(suggestedTime(Date.parse("2027-01-01T09:50+05:45"))), "2027-01-01T11:00");
});
