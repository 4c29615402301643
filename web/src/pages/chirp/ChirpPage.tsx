import { useLayoutEffect, useState } from "preact/hooks";
import type { ChirpId, Thread } from "../../api/types.ts";
import { Composer } from "../../components/Composer.tsx";
import { PageHeader } from "../../components/PageHeader.tsx";
import { Awaiting, Empty } from "../../components/States.tsx";
import { repliesTo } from "../../feed/feed.ts";
import { useLoad, useUser, useWatch } from "../../hooks.ts";
import { visit } from "../../router.ts";
import { type ChirpTab, to } from "../../routes.ts";
import { draftOf } from "../../state/draft.ts";
import { me } from "../../state/session.ts";
import { type Link, loadThread } from "../../state/thread.ts";
import { chirpOf, countsOf } from "../../store/chirps.ts";
import { Ancestors, absenceOf, Placeholder } from "./Ancestors.tsx";
import { Detail } from "./Detail.tsx";
import { Likers } from "./Likers.tsx";
import { Replies } from "./Replies.tsx";

export function ChirpPage({ id, tab }: { id: ChirpId; tab: ChirpTab }) {
  const [thread, setThread] = useState<Thread<Link>>();
  const [replies] = useState(() => repliesTo(id));
  const job = useLoad(async () => setThread(await loadThread(id)), []);
  const others = [thread?.root ?? id, ...(thread?.ancestors ?? []), ...(replies.items.value ?? [])];
  useWatch(
    [id, ...others].map(({ userId }) => userId),
    id,
  );
  useUser(id.userId);

  // What the store has shows at once, and is all there is while the chirp service is down.
  const [chirp, why] = [chirpOf(id), absenceOf(thread?.chirp ?? id)];
  const isReply = Boolean(thread?.ancestors.length);
  const alone = !isReply && countsOf(id).replies === 0;

  // The ancestors come in above the chirp that was asked for, and may push it off the screen.
  useLayoutEffect(() => {
    if (!isReply || visit.peek().scroll > 0) return;
    document.querySelector(".ancestors + *")?.scrollIntoView({ block: "nearest" });
  }, [isReply]);

  const link = (target: ChirpTab, label: string) => (
    <a href={to.chirp(id, target)} aria-current={tab === target ? "page" : undefined} data-keep-scroll>
      {label}
    </a>
  );

  return (
    <>
      <PageHeader title={alone ? "Chirp" : "Conversation"} back />
      {thread && <Ancestors thread={thread} />}
      {why === "deleted" && alone ? (
        <Flown userId={id.userId} />
      ) : why ? (
        <>
          <Placeholder why={why} />
          <Replies parent={id} list={replies} />
        </>
      ) : chirp ? (
        <>
          <Detail chirp={chirp} inThread={isReply} />
          {me && <Composer draft={draftOf(id)} />}
          <nav class="tabs" aria-label="Chirp">
            {link("replies", "Replies")}
            {link("likes", "Likes")}
          </nav>
          {tab === "likes" ? <Likers chirp={chirp} /> : <Replies parent={id} list={replies} />}
        </>
      ) : (
        <Awaiting job={job} what="this chirp" />
      )}
    </>
  );
}

function Flown({ userId }: { userId: string }) {
  return (
    <Empty icon="quill" title="This chirp has flown">
      <p>It was deleted, or the link is wrong.</p>
      <a class="button" href={to.profile(userId)}>
        See @{userId}’s chirps
      </a>
    </Empty>
  );
}
