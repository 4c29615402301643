import { useEffect } from "preact/hooks";
import { Behind } from "../components/Found.tsx";
import { More } from "../components/More.tsx";
import { Person, PersonList } from "../components/Person.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { useLoad } from "../hooks.ts";
import { findUser } from "../state/people.ts";
import { useFoundPeople } from "../state/search.ts";
import { loadSuggestions, suggestions } from "../state/suggestions.ts";
import { allNames } from "../store/people.ts";
import { bare, parseUserId } from "../text/userId.ts";

/** Without the search service, a whole username still finds anyone, and a part those whom the page knows. */
export function usePeople(query: string) {
  const results = useFoundPeople(query);
  const found = results.list.items.value;
  const unavailable = !found && Boolean(results.job.problem.value?.transient);
  const exact = parseUserId(query);
  useLoad(async () => unavailable && exact && findUser(exact), [unavailable]);
  return { ...results, unavailable, userIds: unavailable ? known(query) : found };
}

export function FoundPeople({ query }: { query: string }) {
  const { list, job, behind, unavailable, userIds } = usePeople(query);
  if (!userIds) return <Awaiting job={job} what="search results" />;
  return (
    <>
      {behind && <Behind />}
      {unavailable && (
        <p class="page-note" role="status">
          Search is unavailable. A whole username finds anyone, and part of a name only people you’ve come
          across.
        </p>
      )}
      {userIds.length > 0 ? <PersonList userIds={userIds} /> : <Empty icon="search" title="Nobody found" />}
      <More list={list} />
    </>
  );
}

function known(query: string): string[] {
  const exact = parseUserId(query);
  const wanted = fold(bare(query));
  return allNames()
    .filter(([userId, name]) => userId.includes(wanted) || fold(name).includes(wanted))
    .map(([userId]) => userId)
    .sort((a, b) => Number(b === exact) - Number(a === exact) || a.localeCompare(b))
    .slice(0, 20);
}

/** Case and accents don't count in a search. */
function fold(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

export function Suggestions() {
  useEffect(loadSuggestions.run, []);
  const list = suggestions.value;
  if (!list) return <Awaiting job={loadSuggestions} what="suggestions" />;
  if (list.length === 0) {
    return (
      <Empty icon="follow" title="No suggestions just now">
        <p>Type someone’s username above to find them.</p>
      </Empty>
    );
  }
  return (
    <section>
      <h2 class="section-title">Suggestions</h2>
      <ul>
        {list.map(({ userId, reason }) => (
          <Person key={userId} userId={userId} reason={reason} />
        ))}
      </ul>
    </section>
  );
}
