import { useState } from "preact/hooks";
import { api } from "../api/paths.ts";
import { getPage } from "../api/request.ts";
import type { Trend } from "../api/types.ts";
import { useLoad } from "../hooks.ts";
import type { Job } from "../lib/job.ts";
import { visit } from "../router.ts";
import { to } from "../routes.ts";
import { down } from "../state/health.ts";
import { plural } from "../text/plural.ts";

const refresh = { usual: 20_000, whileBehind: 2000 };

export function Trends({ most }: { most: number }) {
  const [page, setPage] = useState<{ items: readonly Trend[]; stale?: boolean }>();
  const job: Job = useLoad(async () => {
    const fresh = await getPage<Trend>(api.trending(most));
    setPage(fresh);
    if (!document.hidden) job.runIn(fresh.stale ? refresh.whileBehind : refresh.usual);
  }, [visit.value.route.page]);

  if (job.problem.value || down.value.includes("search")) {
    return <p class="trends-note">Trends are unavailable right now.</p>;
  }
  if (!page) return <p class="trends-note">Loading…</p>;
  if (page.items.length === 0 && !page.stale) return <p class="trends-note">No tags in the last day.</p>;
  return (
    <>
      <ol class="trends">
        {page.items.map(({ tag, spelling, count }) => (
          <li key={tag}>
            <a href={to.tag(tag)}>
              <bdi class="name">#{spelling ?? tag}</bdi> <span class="muted">{plural(count, "chirp")}</span>
            </a>
          </li>
        ))}
      </ol>
      {page.stale && <p class="trends-note">Still counting…</p>}
    </>
  );
}
