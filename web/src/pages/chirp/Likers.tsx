import { useMemo } from "preact/hooks";
import { api } from "../../api/paths.ts";
import { getPage } from "../../api/request.ts";
import type { Chirp } from "../../api/types.ts";
import { More } from "../../components/More.tsx";
import { PersonList } from "../../components/Person.tsx";
import { Awaiting, Empty } from "../../components/States.tsx";
import { useLoad } from "../../hooks.ts";
import type { Job } from "../../lib/job.ts";
import { compareText, PagedList } from "../../lib/pagedList.ts";
import { likesOf, withMe } from "../../outbox/view.ts";
import { tallyOf } from "../../store/chirps.ts";

export function Likers({ chirp }: { chirp: Chirp }) {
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
    <section class="likers" aria-label="Liked by">
      {ids ? <PersonList userIds={ids} /> : <Awaiting job={job} what="who liked this" />}
      <More list={list} />
    </section>
  );
}
