import type { ChirpRef } from "../api/types.ts";
import { visible } from "../outbox/view.ts";
import type { Results } from "../state/search.ts";
import { ChirpList } from "./ChirpCard.tsx";
import { More } from "./More.tsx";
import { Awaiting, Empty } from "./States.tsx";

export function FoundChirps({ results, none }: { results: Results<ChirpRef>; none: string }) {
  const { list, job, behind } = results;
  const chirps = list.items.value && visible(list.items.value);
  if (!chirps) return <Awaiting job={job} what="search results" />;
  return (
    <>
      {behind && <Behind />}
      <ChirpList chirps={chirps} />
      {chirps.length > 0 || list.more.value ? (
        <More list={list} end={behind ? undefined : "That’s everything."} />
      ) : (
        <Empty icon="search" title={behind ? "Nothing so far" : none} />
      )}
    </>
  );
}

export function Behind() {
  return (
    <p class="page-note" role="status">
      Search is still catching up, so some results may be missing.
    </p>
  );
}
