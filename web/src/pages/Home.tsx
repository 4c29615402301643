import { signal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { Chirp, ChirpRef } from "../api/types.ts";
import { ChirpCard } from "../components/ChirpCard.tsx";
import { Composer } from "../components/Composer.tsx";
import { Icon } from "../components/Icon.tsx";
import { More } from "../components/More.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Empty, Skeleton, Unavailable } from "../components/States.tsx";
import { feed, feedSource } from "../feed/feed.ts";
import { chirpKey, newestFirst } from "../feed/order.ts";
import { feedEntries, visibleFeed, withUnsent } from "../outbox/view.ts";
import { visit } from "../router.ts";
import { to } from "../routes.ts";
import { draftOf } from "../state/draft.ts";
import { down } from "../state/health.ts";
import { me } from "../state/session.ts";
import { plural } from "../text/plural.ts";

/** The newest chirp on the page. Newer ones wait behind the pill, also while the reader is elsewhere. */
const newestShown = signal<ChirpRef | undefined>(undefined);

export function Home() {
  const atTop = useAtTop();
  const all = visibleFeed.value;
  const entryOf = (chirp: Chirp): ChirpRef => feedEntries.value.get(chirpKey(chirp)) ?? chirp;
  const newest = all[0] && entryOf(all[0]);
  const line = atTop ? undefined : newestShown.value;
  const isHeld = (chirp: Chirp) => line && chirp.userId !== me && newestFirst(entryOf(chirp), line) < 0;
  const shown = withUnsent(all.filter((chirp) => !isHeld(chirp)));
  const held = all.filter(isHeld).length;

  useLayoutEffect(() => {
    if (!line) newestShown.value = newest;
  }, [line, newest]);

  return (
    <>
      <PageHeader title="Home">
        <div class="pill-holder" role="status">
          {held > 0 && (
            <button type="button" class="button primary pill" onClick={toTop}>
              <Icon name="up" />
              {plural(held, "new chirp")}
            </button>
          )}
        </div>
      </PageHeader>
      <Composer draft={draftOf()} />
      <div>
        {shown.map((chirp) => (
          <ChirpCard key={chirpKey(chirp)} chirp={chirp} repostedBy={entryOf(chirp).repostedBy} />
        ))}
      </div>
      <Foot empty={shown.length === 0} />
    </>
  );
}

/** What the page reads to put a feed together itself. */
const fallbackNeeds = ["friend", "chirp"] as const;

function Foot({ empty }: { empty: boolean }) {
  const services = down.value;
  if (feedSource.value === "storage") {
    const noSource =
      services.includes("gateway") ||
      (services.includes("activity") && fallbackNeeds.some((service) => services.includes(service)));
    if (!empty) return <p class="list-foot">These are the chirps kept from your last visit.</p>;
    return noSource ? <Unavailable what="your feed" /> : <Skeleton />;
  }
  if (!empty || feed.more.value) return <More list={feed} end="That’s everything." />;
  return (
    <Empty icon="quill" title="It’s quiet in here">
      <p>Your chirps, and those of the people you follow, will show here as they happen.</p>
      <a class="button primary" href={to.people()}>
        Find people to follow
      </a>
    </Empty>
  );
}

function useAtTop(): boolean {
  const slack = 40;
  const atTop = useSignal(visit.peek().scroll < slack);
  useEffect(() => {
    const look = () => {
      atTop.value = scrollY < slack;
    };
    look();
    addEventListener("scroll", look, { passive: true });
    return () => removeEventListener("scroll", look);
  }, [atTop]);
  return atTop.value;
}

/** The pill is about to vanish, so the focus goes to the heading above the new chirps. */
function toTop(): void {
  scrollTo(0, 0);
  document.querySelector("h1")?.focus({ preventScroll: true });
}
