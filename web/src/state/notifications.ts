import { computed, signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { getPage, send } from "../api/request.ts";
import type { Notification } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { PagedList } from "../lib/pagedList.ts";
import { wasDeleted } from "./chirps.ts";
import { names } from "./people.ts";
import { me } from "./session.ts";

const knownKinds = ["like", "follow", "mention"];

export const notificationList = new PagedList<Notification>((a, b) => b.id - a.id);

export const notifications = computed(() =>
  notificationList.items.value?.filter(
    ({ kind, chirp }) => knownKinds.includes(kind) && !(chirp && wasDeleted(chirp)),
  ),
);

const readUpTo = signal(0);

export const unread = computed(
  () => notifications.value?.filter(({ id, read }) => !read && id > readUpTo.value) ?? [],
);

/** The badge's text: empty for none, and with a plus when the unread ones may go on past those loaded. */
export const unreadBadge = computed(() => {
  const count = unread.value.length;
  if (count === 0) return "";
  const mayGoOn = notificationList.more.value && unread.value.at(-1) === notifications.value?.at(-1);
  return count > 99 ? "99+" : `${count}${mayGoOn ? "+" : ""}`;
});

export const loadNotifications: Job = new Job(async () => {
  const first = getPage(api.notifications(me), learnNames);
  await notificationList.reload(first);
  if ((await first).stale) loadNotifications.runIn(1000);
});

const reportRead = new Job(() =>
  send("POST", api.notificationsRead(me), { body: { upTo: readUpTo.peek() } }),
);

export function markRead(upTo: number): void {
  readUpTo.value = Math.max(upTo, readUpTo.peek());
  reportRead.run();
}

function learnNames(page: Notification[]): void {
  for (const { actorId, actorName } of page) {
    if (actorName) names.set(actorId, actorName);
  }
}
