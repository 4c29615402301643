import { batch, computed, signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { getPage, send } from "../api/request.ts";
import type { ChirpId, Notification } from "../api/types.ts";
import { Job } from "../lib/job.ts";
import { PagedList } from "../lib/pagedList.ts";
import { isSilenced, visible } from "../outbox/view.ts";
import { putName } from "../store/people.ts";
import { takeChirp } from "./chirps.ts";
import { doubt } from "./doubts.ts";
import { friends } from "./friends.ts";
import { me } from "./session.ts";

const knownKinds = ["like", "follow", "mention", "reply", "repost"];

/** A notification as its list holds it. The name and the chirp are in the store. */
type Listed = Omit<Notification, "actorName" | "chirp"> & { chirpId?: ChirpId };

export const notificationList = new PagedList<Listed>((a, b) => b.id - a.id);

export const notifications = computed(() =>
  notificationList.items.value?.flatMap(({ chirpId, ...item }): Notification | [] => {
    const [chirp] = chirpId ? visible([chirpId]) : [];
    const wanted = knownKinds.includes(item.kind) && !isSilenced(item.actorId);
    return wanted && (chirp || !chirpId) ? { ...item, chirp } : [];
  }),
);

/** The authors of the mentions and replies in the list, less those whom the user follows. */
export const mentioners = computed(() => {
  const mentions = notificationList.items.value?.filter(({ kind }) => kind === "mention" || kind === "reply");
  return [...new Set(mentions?.map(({ actorId }) => actorId))].filter((id) => !friends.value?.includes(id));
});

const readUpTo = signal(0);

export const unread = computed(
  () => notifications.value?.filter(({ id, read }) => !read && id > readUpTo.value) ?? [],
);

/** Whether the unread ones may go on past those loaded. */
export const moreUnread = computed(
  () => Boolean(notificationList.more.value) && unread.value.at(-1) === notifications.value?.at(-1),
);

/** The badge's text: empty for none, and with a plus when there may be more. */
export const unreadBadge = computed(() => {
  const count = unread.value.length;
  if (count === 0) return "";
  return count > 99 ? "99+" : `${count}${moreUnread.value ? "+" : ""}`;
});

export const loadNotifications: Job = new Job(async () => {
  const first = getPage(api.notifications(me), takeNotifications);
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
function doubtRead(loaded?: readonly Listed[]): void {
  const upTo = reported;
  const lacksMark = (list: readonly Listed[] = []) => list.some(({ id, read }) => !read && id <= upTo);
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

export function takeNotifications(page: Notification[]): Listed[] {
  return batch(() =>
    page.map(({ actorName, chirp, ...item }) => {
      if (actorName) putName(item.actorId, actorName);
      return { ...item, chirpId: chirp && takeChirp(chirp) };
    }),
  );
}
