import type { ChirpRef } from "../api/types.ts";
import type { Page } from "../lib/pagedList.ts";
import { newestFirst } from "./order.ts";

const pageSize = 20;

/** Merges several authors' timelines into one, fetching more of each only when it runs out. */
export async function mergeTimelines(timelines: readonly Page<ChirpRef>[]): Promise<Page<ChirpRef>> {
  const rest = [...timelines];
  const items: ChirpRef[] = [];
  while (items.length < pageSize) {
    let newest: { chirp: ChirpRef; from: number; page: Page<ChirpRef> } | undefined;
    for (let [from, page] of rest.entries()) {
      // An author whose page is used up may still have the next chirp.
      while (page.items.length === 0 && page.more) page = await page.more();
      rest[from] = page;
      const [chirp] = page.items;
      if (chirp && (!newest || newestFirst(chirp, newest.chirp) < 0)) newest = { chirp, from, page };
    }
    if (!newest) return { items };
    items.push(newest.chirp);
    rest[newest.from] = { items: newest.page.items.slice(1), more: newest.page.more };
  }
  return { items, more: () => mergeTimelines(rest) };
}
