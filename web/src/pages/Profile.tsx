import { useMemo, useState } from "preact/hooks";
import { api } from "../api/paths.ts";
import { getPage } from "../api/request.ts";
import { AccountLinks } from "../components/AccountLinks.tsx";
import { ChirpList } from "../components/ChirpCard.tsx";
import { More } from "../components/More.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { PersonList } from "../components/Person.tsx";
import { ProfileHeader } from "../components/ProfileHeader.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { timelineOf } from "../feed/feed.ts";
import { useLoad, useWatch } from "../hooks.ts";
import type { Job } from "../lib/job.ts";
import { compareText, PagedList, pagesOf } from "../lib/pagedList.ts";
import { followedBy, following, isBlocked, visible, withMe, withUnsent } from "../outbox/view.ts";
import { type ProfileTab, to } from "../routes.ts";
import { getChirps } from "../state/chirps.ts";
import { friends } from "../state/friends.ts";
import { notifications } from "../state/notifications.ts";
import { loadUser } from "../state/people.ts";
import { me } from "../state/session.ts";
import { expiryOf, userOf } from "../store/people.ts";

export function Profile({ userId, tab }: { userId: string; tab: ProfileTab }) {
  useWatch([userId]);
  // The counts move when the user follows someone, and when someone follows the user.
  const job = useLoad(
    () => loadUser(userId),
    [userId, expiryOf(userId), friends.value, userId === me && notifications.value?.[0]?.id],
  );
  const user = userOf(userId);

  return (
    <>
      <PageHeader title={`@${userId}`} back>
        {userId === me && <AccountLinks />}
      </PageHeader>
      {user === null ? (
        <Empty icon="person" title="No such account">
          <p>Nobody here goes by @{userId}.</p>
          <a class="button" href={to.people()}>
            Find people
          </a>
        </Empty>
      ) : (
        <>
          <ProfileHeader userId={userId} tab={tab} unavailable={job.problem.value !== undefined} />
          {tab === "chirps" && (isBlocked(userId) ? <Blocked userId={userId} /> : <Chirps userId={userId} />)}
          {tab === "followers" && <Followers userId={userId} count={user?.followerCount} />}
          {tab === "following" && <Following ids={followedBy(userId)} job={job} />}
        </>
      )}
    </>
  );
}

function Blocked({ userId }: { userId: string }) {
  return (
    <Empty icon="block" title={`You’ve blocked @${userId}`}>
      <p>Neither of you sees the other’s chirps while signed in.</p>
    </Empty>
  );
}

function Chirps({ userId }: { userId: string }) {
  const [timeline] = useState(() => timelineOf(userId));
  const job = useLoad(() => timeline.reload(getChirps(api.chirps(userId))), [timeline]);
  const loaded = timeline.items.value;
  const posted = visible(loaded ?? []);
  const chirps = userId === me ? withUnsent(posted) : posted;
  if (loaded && chirps.length === 0 && !timeline.more.value) {
    return (
      <Empty icon="quill" title="No chirps yet">
        <p>
          {userId === me
            ? "Your first one can be about anything."
            : `When @${userId} chirps, it will show here.`}
        </p>
      </Empty>
    );
  }
  return (
    <>
      <ChirpList chirps={chirps} />
      {loaded ? (
        <More list={timeline} end="That’s everything." />
      ) : (
        <Awaiting job={job} what="these chirps" />
      )}
    </>
  );
}

function Followers({ userId, count }: { userId: string; count?: number }) {
  const list = useMemo(() => new PagedList(compareText), []);
  const job = useLoad(() => list.reload(getPage(api.followers(userId))), [userId, count]);
  const ids = withMe(list, following.value.has(userId));
  if (!ids) return <Awaiting job={job} what="followers" />;
  return <People ids={ids} list={list} none="No followers yet" />;
}

function Following({ ids, job }: { ids?: string[]; job: Job }) {
  const list = useMemo(() => new PagedList(compareText), []);
  useLoad(async () => ids && list.reload(pagesOf(ids, 30)), [ids?.join()]);
  if (!list.items.value) return <Awaiting job={job} what="this list" />;
  return <People ids={list.items.value} list={list} none="Not following anyone yet" />;
}

function People({ ids, list, none }: { ids: readonly string[]; list: PagedList<string>; none: string }) {
  if (ids.length === 0 && !list.more.value) return <Empty icon="follow" title={none} />;
  return (
    <>
      <PersonList userIds={ids} />
      <More list={list} />
    </>
  );
}
