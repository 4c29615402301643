import assert from "node:assert/strict";
import { test } from "node:test";
import type { ChirpRef } from "../src/api/types.ts";
import { mergeTimelines } from "../src/feed/merge.ts";
import { Timeline } from "../src/feed/timeline.ts";
import { type Page, pagesOf } from "../src/lib/pagedList.ts";
import { chirpAt, chirpsFrom, seconds } from "./chirps.ts";

async function timelineOf(chirps: ChirpRef[]): Promise<Timeline> {
  const timeline = new Timeline();
  await timeline.reload(pagesOf(chirps, 20));
  return timeline;
}

test("30 chirps while away, in pages of 20: all are there, and so is the reader's place", async () => {
  const timeline = await timelineOf(chirpsFrom(100, 1));
  await timeline.reload(pagesOf(chirpsFrom(130, 1), 20));
  assert.deepEqual(seconds(timeline.items.value), seconds(chirpsFrom(130, 71)));
});

test("a reload that can't reach the old chirps leaves no gap before them", async () => {
  const timeline = await timelineOf(chirpsFrom(20, 1));
  await timeline.reload(pagesOf(chirpsFrom(900, 1), 20));
  await timeline.loadMore();
  assert.deepEqual(seconds(timeline.items.value), seconds(chirpsFrom(900, 381)));
});

test("a page asked for before a replacement is dropped", async () => {
  const timeline = await timelineOf(chirpsFrom(40, 1));
  const loading = timeline.loadMore();
  timeline.replace({ items: chirpsFrom(90, 89) });
  await loading;
  assert.deepEqual(seconds(timeline.items.value), [90, 89]);
});

test("a chirp heard of twice shows once, and one from beyond the end waits its turn", async () => {
  const timeline = await timelineOf(chirpsFrom(40, 1));
  timeline.addEarly(chirpAt(41));
  timeline.add(chirpAt(41));
  timeline.add(chirpAt(3));
  assert.deepEqual(seconds(timeline.items.value), seconds(chirpsFrom(41, 21)));
});

test("one's own chirp outlasts a snapshot that lags, but not one that dropped it", async () => {
  const timeline = await timelineOf([chirpAt(1)]);
  timeline.addEarly(chirpAt(2));
  timeline.replace({ items: [chirpAt(1)] });
  assert.deepEqual(seconds(timeline.items.value), [2, 1]);

  timeline.add(chirpAt(2));
  timeline.replace({ items: [chirpAt(1)] });
  assert.deepEqual(seconds(timeline.items.value), [1]);
});

test("a reload reports the chirps that it lacks, but not those beyond its end", async () => {
  const missing: ChirpRef[] = [];
  const timeline = new Timeline((chirp) => missing.push(chirp));
  timeline.replace({ items: chirpsFrom(5, 1) });
  timeline.addEarly(chirpAt(6));
  timeline.replace(await pagesOf([chirpAt(5), chirpAt(3), chirpAt(1)], 2));
  assert.deepEqual(seconds(missing), [6, 4]);
});

test("merged timelines page through every chirp in order, past empty pages", async () => {
  const busy = chirpsFrom(90, 31);
  const quiet = [chirpAt(95, "finch"), chirpAt(5, "finch")];
  const afterDeletes = [chirpAt(92, "robin")];
  const sources = [
    await pagesOf(busy, 7),
    await pagesOf(quiet, 20),
    { items: [], more: () => pagesOf(afterDeletes, 20) },
    { items: [] },
  ];

  const all: ChirpRef[] = [];
  for (
    let page: Page<ChirpRef> | undefined = await mergeTimelines(sources);
    page;
    page = await page.more?.()
  ) {
    all.push(...page.items);
  }
  assert.deepEqual(seconds(all), [95, 92, ...seconds(busy), 5]);
});
