// Whom the user has blocked or muted. The services leave those people out of what they send, and the
// page uses these lists for what it holds already. They are kept, as the friend service may be down.

import { signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { getPage } from "../api/request.ts";
import type { Screen } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { keep, read } from "../lib/storage.ts";
import { resumed } from "./health.ts";
import { me } from "./session.ts";

/** What the server has confirmed; undefined until it has been asked. */
export const screens = signal(read<Record<Screen, readonly string[]>>("screens"));

let ownChanges = 0;

export const loadScreens: Job = new Job(async () => {
  const before = ownChanges;
  const [block, mute] = await Promise.all([getAll("block"), getAll("mute")]);
  // A write that landed meanwhile may be missing from these responses.
  if (ownChanges !== before) loadScreens.run();
  else if (JSON.stringify({ block, mute }) !== JSON.stringify(screens.peek()))
    screens.value = { block, mute };
});

export function keepScreens(): void {
  keep("screens", () => screens.value);
  resumed.subscribe(loadScreens.run);
}

/** Notes a block or mute that has landed, or the end of one. */
export function setScreen(userId: string, screen: Screen, on: boolean): void {
  ownChanges++;
  const lists = screens.peek() ?? { block: [], mute: [] };
  const others = lists[screen].filter((id) => id !== userId);
  screens.value = { ...lists, [screen]: on ? [...others, userId] : others };
}

async function getAll(screen: Screen): Promise<string[]> {
  let page = await getPage<string>(api.screens(me, screen));
  const ids = [...page.items];
  while (page.more) {
    page = await page.more();
    ids.push(...page.items);
  }
  return ids;
}
