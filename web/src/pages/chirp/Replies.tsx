import { api } from "../../api/paths.ts";
import type { Chirp, ChirpId } from "../../api/types.ts";
import { ChirpList } from "../../components/ChirpCard.tsx";
import { More } from "../../components/More.tsx";
import { Awaiting, Empty } from "../../components/States.tsx";
import { feedSource } from "../../feed/feed.ts";
import { chirpKey } from "../../feed/order.ts";
import type { Timeline } from "../../feed/timeline.ts";
import { useLoad } from "../../hooks.ts";
import type { Job } from "../../lib/job.ts";
import { unsentBesides, visible } from "../../outbox/view.ts";
import { getChirps } from "../../state/chirps.ts";
import { me } from "../../state/session.ts";
import { allChirps } from "../../store/chirps.ts";

const withoutSocket = 5000;

export function Replies({ parent, list }: { parent: ChirpId; list: Timeline }) {
  const polling = feedSource.value === "chirp";
  const job: Job = useLoad(async () => {
    await list.reload(getChirps(api.replies(parent)));
    if (polling && !document.hidden) job.runIn(withoutSocket);
  }, [polling]);

  const loaded = list.items.value;
  const listed = visible(loaded ?? []);
  const answers = ({ replyTo }: Chirp) => replyTo && chirpKey(replyTo) === chirpKey(parent);
  const whole = loaded && !list.more.value;
  // The user's own reply belongs at the end. Until the list has come that far, it shows under the composer.
  const beyond = whole
    ? []
    : allChirps().filter((c) => c.userId === me && answers(c) && !(loaded && list.reaches(c)));
  const own = [...visible(beyond).reverse(), ...unsentBesides([...listed, ...beyond]).filter(answers)];
  const replies = whole ? [...listed, ...own] : [...own, ...listed];

  if (whole && replies.length === 0) return <Empty icon="reply" title="No replies yet" />;
  return (
    <section class="replies" aria-label="Replies">
      <ChirpList chirps={replies} inThread />
      {loaded ? <More list={list} /> : <Awaiting job={job} what="the replies" />}
    </section>
  );
}
