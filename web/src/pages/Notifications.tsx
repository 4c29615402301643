import { useEffect, useState } from "preact/hooks";
import type { Notification } from "../api/types.ts";
import { Avatar } from "../components/Avatar.tsx";
import { Icon } from "../components/Icon.tsx";
import { More } from "../components/More.tsx";
import { Handle, Name } from "../components/Name.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { Time } from "../components/Time.tsx";
import { useLoad } from "../hooks.ts";
import { deepestReload } from "../lib/pagedList.ts";
import { to } from "../routes.ts";
import { resumed } from "../state/health.ts";
import {
  loadNotifications,
  markRead,
  moreUnread,
  notificationList,
  notifications,
  unread,
} from "../state/notifications.ts";
import { summary } from "../text/summary.ts";

const kinds = {
  like: { icon: "heart", did: "liked your chirp" },
  follow: { icon: "follow", did: "followed you" },
  mention: { icon: "at", did: "mentioned you" },
  reply: { icon: "reply", did: "replied to you" },
  repost: { icon: "repost", did: "reposted your chirp" },
} as const;

export function Notifications() {
  const list = notifications.value;
  const newest = unread.value[0]?.id;
  const oldest = unread.value.at(-1)?.id;
  // What was unread during this visit stays marked until the user leaves.
  const [newFrom, setNewFrom] = useState(oldest ?? Infinity);

  useEffect(loadNotifications.run, []);

  // All the unread ones are loaded first: once they are marked as read, the server can't say which they were.
  const loading = newest !== undefined && moreUnread.value && unread.value.length < deepestReload;
  useLoad(async () => loading && notificationList.loadMore(), [loading, notificationList.more.value]);

  // A tab in the background has shown nothing to anyone. `resumed` tells of its return.
  useEffect(() => {
    if (newest === undefined || oldest === undefined) return;
    setNewFrom((from) => Math.min(from, oldest));
    return resumed.subscribe(() => document.hidden || loading || markRead(newest));
  }, [newest, oldest, loading]);

  return (
    <>
      <PageHeader title="Notifications" />
      {!list && <Awaiting job={loadNotifications} what="notifications" />}
      {list?.length === 0 && !notificationList.more.value && (
        <Empty icon="bell" title="Nothing yet">
          <p>Follows, mentions, and the replies, reposts and likes that your chirps get will show here.</p>
        </Empty>
      )}
      <ul>
        {list?.map((item) => (
          <Row key={item.id} item={item} isNew={item.id >= newFrom} />
        ))}
      </ul>
      <More list={notificationList} />
    </>
  );
}

function Row({ item: { kind, actorId, time, chirp }, isNew }: { item: Notification; isNew: boolean }) {
  return (
    <li class={`notification row ${kind}${isNew ? " new" : ""}`}>
      <span class="portrait">
        <Avatar userId={actorId} />
        <span class="kind">
          <Icon name={kinds[kind].icon} />
        </span>
      </span>
      <div class="row-body">
        <div class="byline">
          {isNew && <span class="visually-hidden">New: </span>}
          <a class="author" href={to.profile(actorId)}>
            <Name userId={actorId} /> <Handle userId={actorId} />
          </a>
          <span class="when">
            <Time timestamp={time} />
          </span>
        </div>
        <p>{kinds[kind].did}</p>
        {chirp && (
          <a class="quote prose" dir="auto" href={to.chirp(chirp)}>
            {summary(chirp)}
          </a>
        )}
      </div>
    </li>
  );
}
