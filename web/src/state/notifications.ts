import { computed, signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { getPage, send } from "../api/request.ts";
import type { Notification } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { PagedList } from "../lib/pagedList.ts";
import { wasDeleted } from "./chirps.ts";
import { doubt } from "./doubts.ts";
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
  doubtRead(notificationList.items.peek());
});

/** How far the server has confirmed `readUpTo`. */
let reported = 0;

const reportRead = new Job(async () => {
  const upTo = readUpTo.peek();
  if (upTo === 0) return;
  await send("POST", api.notificationsRead(me), { body: { upTo } });
  reported = upTo;
});

/** After a restore, a new notification may have the id of one that was read. */
function doubtRead(loaded?: readonly Notification[]): void {
  const upTo = reported;
  const lacksMark = (list: readonly Notification[] = []) => list.some(({ id, read }) => !read && id <= upTo);
  if (!lacksMark(loaded)) return;
  doubt<Notification[]>("read", api.notifications(me), (current) => (lacksMark(current) ? "lost" : "right"));
}

export function forgetRead(): void {
  readUpTo.value = reported = 0;
}

export function markRead(upTo: number): void {
  readUpTo.value = Math.max(upTo, readUpTo.peek());
  reportRead.run();
}

function learnNames(page: Notification[]): void {
  for (const { actorId, actorName } of page) {
    if (actorName) names.set(actorId, actorName);
  }
}
