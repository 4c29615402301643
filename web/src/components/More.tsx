import { useEffect, useMemo, useRef } from "preact/hooks";
import { Job } from "../lib/job.ts";
import type { PagedList } from "../lib/pagedList.ts";

/** The foot of a list, which loads the next page as it nears the screen. */
export function More<T>({ list, end }: { list: PagedList<T>; end?: string }) {
  const foot = useRef<HTMLParagraphElement>(null);
  const job = useMemo(() => new Job(() => list.loadMore()), [list]);
  const more = list.more.value;

  useEffect(() => job.stop, [job]);

  // A new observer reports at once, so a page too short to push the foot away is followed by another.
  useEffect(() => {
    if (!more || !foot.current) return;
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && job.run(), {
      rootMargin: "600px",
    });
    observer.observe(foot.current);
    return () => observer.disconnect();
  }, [job, more]);

  if (!more) return end ? <p class="list-foot">{end}</p> : null;
  return (
    <p ref={foot} class="list-foot">
      {job.problem.value ? "The rest can’t be loaded right now." : "Loading more…"}
    </p>
  );
}
