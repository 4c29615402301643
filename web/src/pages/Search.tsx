import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { FoundChirps } from "../components/Found.tsx";
import { Icon } from "../components/Icon.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { PersonList } from "../components/Person.tsx";
import { Trends } from "../components/Trends.tsx";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { useFoundChirps } from "../state/search.ts";
import { FoundPeople, Suggestions, usePeople } from "./People.tsx";

const typingPause = 250;
const peopleAboveChirps = 3;

export function Search({ page, query }: { page: "search" | "people"; query: string }) {
  const [typed, setTyped] = useState(query);
  const wanted = query.trim();

  useLayoutEffect(() => setTyped(query), [query]);

  // The address follows the box, so that going back finds the search as it was left.
  useEffect(() => {
    if (typed === query) return;
    const timer = setTimeout(() => navigate(to[page](typed), { replace: true }), typingPause);
    return () => clearTimeout(timer);
  }, [page, typed, query]);

  const tab = (target: typeof page, label: string) => (
    <a href={to[target](typed)} aria-current={page === target ? "page" : undefined}>
      {label}
    </a>
  );

  return (
    <>
      <PageHeader title="Search" />
      <search class="search">
        <Icon name="search" />
        <input
          type="search"
          name="q"
          dir="auto"
          placeholder={page === "search" ? "Words, #tags or @people" : "Username or name"}
          aria-label="Search"
          autocapitalize="none"
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </search>
      <nav class="tabs" aria-label="Results">
        {tab("search", "All")}
        {tab("people", "People")}
      </nav>
      {page === "people" && (wanted ? <FoundPeople key={wanted} query={wanted} /> : <Suggestions />)}
      {page === "search" && (wanted ? <Everything key={wanted} query={wanted} /> : <Trending />)}
    </>
  );
}

function Everything({ query }: { query: string }) {
  return (
    <>
      {!/^[#＃]/.test(query) && <SomePeople query={query} />}
      <FoundChirps results={useFoundChirps(query)} none="No chirps found" />
    </>
  );
}

function SomePeople({ query }: { query: string }) {
  const { userIds = [] } = usePeople(query);
  return userIds.length > 0 ? <PersonList userIds={userIds.slice(0, peopleAboveChirps)} /> : null;
}

function Trending() {
  return (
    <section class="trending">
      <h2 class="section-title">Trending</h2>
      <Trends most={10} />
    </section>
  );
}
