import { useMemo } from "preact/hooks";
import { api } from "../api/paths.ts";
import { getPage } from "../api/request.ts";
import type { Chirp, ChirpId } from "../api/types.ts";
import { Avatar } from "../components/Avatar.tsx";
import { ChirpActions } from "../components/ChirpActions.tsx";
import { FollowButton } from "../components/FollowButton.tsx";
import { mayLike } from "../components/LikeButton.tsx";
import { Message } from "../components/Message.tsx";
import { More } from "../components/More.tsx";
import { Handle, Name } from "../components/Name.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { PersonList } from "../components/Person.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { useLoad, useUser, useWatch } from "../hooks.ts";
import type { Job } from "../lib/job.ts";
import { compareText, PagedList } from "../lib/pagedList.ts";
import { isGone, likesOf, withMe } from "../outbox/view.ts";
import { to } from "../routes.ts";
import { loadChirp } from "../state/chirps.ts";
import { me } from "../state/session.ts";
import { chirpOf, tallyOf } from "../store/chirps.ts";
import { fullTime } from "../text/time.ts";

export function ChirpPage({ id }: { id: ChirpId }) {
  // What the store has shows at once, and is all there is while the chirp service is down.
  const chirp = chirpOf(id);
  const job = useLoad(() => loadChirp(id), []);
  useWatch(id.userId);
  useUser(id.userId);

  return (
    <>
      <PageHeader title="Chirp" back />
      {isGone(id) ? (
        <Empty icon="quill" title="This chirp has flown">
          <p>It was deleted, or the link is wrong.</p>
          <a class="button" href={to.profile(id.userId)}>
            See @{id.userId}’s chirps
          </a>
        </Empty>
      ) : chirp ? (
        <>
          <Detail chirp={chirp} />
          <Likers chirp={chirp} />
        </>
      ) : (
        <Awaiting job={job} what="this chirp" />
      )}
    </>
  );
}

function Detail({ chirp }: { chirp: Chirp }) {
  const { userId, timestamp } = chirp;
  return (
    <article class="chirp detail" aria-label={`Chirp by @${userId}`}>
      <div class="detail-top">
        <a class="identity" href={to.profile(userId)}>
          <Avatar userId={userId} />
          <span class="identity-text">
            <Name userId={userId} /> <Handle userId={userId} />
          </span>
        </a>
        <FollowButton userId={userId} />
      </div>
      <Message chirp={chirp} />
      <p class="muted">
        <time dateTime={timestamp}>{fullTime(timestamp)}</time>
        {(!me || !mayLike(userId)) && ` · Only followers of @${userId} can like this`}
      </p>
      <ChirpActions chirp={chirp} />
    </article>
  );
}

function Likers({ chirp }: { chirp: Chirp }) {
  const list = useMemo(() => new PagedList(compareText), []);
  const rereads = useMemo(() => ({ left: 5 }), [tallyOf(chirp).offset]);
  const job: Job = useLoad(async () => {
    await list.reload(getPage(api.likers(chirp)));
    // The count comes from another service, which may have heard of a like before this list did.
    const differs = !list.more.value && list.items.value?.length !== tallyOf(chirp).likes;
    if (differs && rereads.left-- > 0) job.runIn(2000);
  }, [tallyOf(chirp).offset]);
  const ids = withMe(list, likesOf(chirp).liked);

  if (ids?.length === 0 && !list.more.value) return <Empty icon="heart" title="No likes yet" />;
  return (
    <section class="likers">
      <h2 class="section-title">Liked by</h2>
      {ids ? <PersonList userIds={ids} /> : <Awaiting job={job} what="who liked this" />}
      <More list={list} />
    </section>
  );
}
