import { ChirpList } from "../components/ChirpCard.tsx";
import { FoundChirps } from "../components/Found.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Empty } from "../components/States.tsx";
import { visible } from "../outbox/view.ts";
import { useFoundChirps } from "../state/search.ts";
import { allChirps } from "../store/chirps.ts";
import { plural } from "../text/plural.ts";

export function Tag({ tag }: { tag: string }) {
  const results = useFoundChirps(`#${tag}`);
  const unavailable = !results.list.items.value && results.job.problem.value?.transient;
  return (
    <>
      <PageHeader title={`#${tag}`} back />
      {unavailable ? <Held tag={tag} /> : <FoundChirps results={results} none="No chirp has this tag" />}
    </>
  );
}

/** Without the search service, the page looks through the chirps that it holds, and says so. */
function Held({ tag }: { tag: string }) {
  const held = visible(allChirps());
  const tagged = held.filter((chirp) => chirp.hashtags?.some(({ value }) => value === tag));
  return (
    <>
      <p class="page-note" role="status">
        Search is unavailable, so this is from the {plural(held.length, "chirp")} that this page has loaded.
      </p>
      <ChirpList chirps={tagged} />
      {tagged.length === 0 && <Empty icon="tag" title="None of them has this tag" />}
    </>
  );
}
