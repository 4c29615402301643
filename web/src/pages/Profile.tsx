import { useMemo, useState } from "preact/hooks";
import { api } from "../api/paths.ts";
import { getPage } from "../api/request.ts";
import { ChirpList } from "../components/ChirpCard.tsx";
import { More } from "../components/More.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { PersonList } from "../components/Person.tsx";
import { ProfileHeader } from "../components/ProfileHeader.tsx";
import { SignOutButton } from "../components/SignOutButton.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { timelineOf } from "../feed/feed.ts";
import { useLoad, useWatch } from "../hooks.ts";
import type { Job } from "../lib/job.ts";
import { compareText, PagedList, pagesOf } from "../lib/pagedList.ts";
import { isGone, withUnsent } from "../outbox/view.ts";
import { type ProfileTab, to } from "../routes.ts";
import { getChirps } from "../state/chirps.ts";
import { friends } from "../state/friends.ts";
import { notifications } from "../state/notifications.ts";
import { loadUser, users } from "../state/people.ts";
import { me } from "../state/session.ts";

export function Profile({ userId, tab }: { userId: string; tab: ProfileTab }) {
  useWatch(userId);
  // The counts move when the user follows someone, and when someone follows the user.
  const job = useLoad(
    () => loadUser(userId),
    [userId, friends.value, userId === me && notifications.value?.[0]?.id],
  );
  const user = users.get(userId);

  return (
    <>
      <PageHeader title={`@${userId}`} back>
        {userId === me && <SignOutButton />}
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
          {tab === "chirps" && <Chirps userId={userId} />}
          {tab === "followers" && <Followers userId={userId} count={user?.followerCount} />}
          {tab === "following" && <Following ids={user?.friends} job={job} />}
        </>
      )}
    </>
  );
}

function Chirps({ userId }: { userId: string }) {
  const [timeline] = useState(() => timelineOf(userId));
  const job = useLoad(() => timeline.reload(getChirps(api.chirps(userId))), [timeline]);
  const posted = timeline.items.value?.filter((chirp) => !isGone(chirp));
  if (!posted) return <Awaiting job={job} what="these chirps" />;

  const chirps = userId === me ? withUnsent(posted) : posted;
  if (chirps.length === 0 && !timeline.more.value) {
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
      <More list={timeline} end="That’s everything." />
    </>
  );
}

function Followers({ userId, count }: { userId: string; count?: number }) {
  const list = useMemo(() => new PagedList(compareText), []);
  const job = useLoad(() => list.reload(getPage(api.followers(userId))), [userId, count]);
  if (!list.items.value) return <Awaiting job={job} what="followers" />;
  return <People list={list} none="No followers yet" />;
}

function Following({ ids, job }: { ids?: string[]; job: Job }) {
  const list = useMemo(() => new PagedList(compareText), []);
  // Rows are only added, so that one stays after an unfollow and the unfollow can be undone.
  useLoad(async () => {
    const all = new Set([...(ids ?? []), ...(list.items.peek() ?? [])]);
    if (ids) await list.reload(pagesOf([...all].sort(), 30));
  }, [ids]);
  if (!list.items.value) return <Awaiting job={job} what="this list" />;
  return <People list={list} none="Not following anyone yet" />;
}

function People({ list, none }: { list: PagedList<string>; none: string }) {
  const ids = list.items.value ?? [];
  if (ids.length === 0 && !list.more.value) return <Empty icon="follow" title={none} />;
  return (
    <>
      <PersonList userIds={ids} />
      <More list={list} />
    </>
  );
}
