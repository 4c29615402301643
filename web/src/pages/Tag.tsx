import { useMemo } from "preact/hooks";
import { ChirpList } from "../components/ChirpCard.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Empty } from "../components/States.tsx";
import { feed, heldChirps } from "../feed/feed.ts";
import { Job } from "../lib/job.ts";
import { isGone } from "../outbox/view.ts";
import { plural } from "../text/plural.ts";

/** No service searches chirps, so this page looks through those that it holds, and says so. */
export function Tag({ tag }: { tag: string }) {
  const older = useMemo(() => new Job(() => feed.loadMore()), []);
  const held = heldChirps().filter((chirp) => !isGone(chirp));
  const tagged = held.filter((chirp) => chirp.hashtags?.some(({ value }) => value === tag));

  return (
    <>
      <PageHeader title={`#${tag}`} back />
      <p class="page-note">
        From the {plural(held.length, "chirp")} that this page has loaded, not from all of Chirper.
      </p>
      <ChirpList chirps={tagged} />
      {tagged.length === 0 && <Empty icon="tag" title="None of them has this tag" />}
      {feed.more.value && (
        <p class="list-foot">
          <button type="button" class="button" onClick={older.run}>
            Look further back in your feed
          </button>
        </p>
      )}
    </>
  );
}
