import assert from "node:assert/strict";
import { test } from "node:test";
import { problemFrom } from "../src/api/problem.ts";
import { compareText, type Page, PagedList } from "../src/lib/pagedList.ts";

test("only Chirper can refuse a request for good", () => {
  const notFound = new Response(null, { status: 404 });
  assert.equal(problemFrom(notFound, '{"code":"not_found"}').transient, false);
  assert.equal(problemFrom(notFound, "<h1>No such backend</h1>").transient, true);
});

test("a reload passes a few empty pages, and no more", async () => {
  const behind = async (empty: number): Promise<Page<string>> =>
    empty === 0 ? { items: ["found"] } : { items: [], more: () => behind(empty - 1) };
  const near = new PagedList(compareText);
  await near.reload(behind(3));
  assert.deepEqual(near.items.value, ["found"]);

  const far = new PagedList(compareText);
  await far.reload(behind(1000));
  assert.deepEqual(far.items.value, []);
  assert.ok(far.more.value);
});
