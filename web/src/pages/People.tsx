import { useEffect, useState } from "preact/hooks";
import { Icon } from "../components/Icon.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Person, PersonList } from "../components/Person.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { useLoad } from "../hooks.ts";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { findUser, names, users } from "../state/people.ts";
import { loadSuggestions, suggestions } from "../state/suggestions.ts";
import { bare, parseUserId } from "../text/userId.ts";

const typingPause = 250;

export function People({ query }: { query: string }) {
  const [typed, setTyped] = useState(query);

  useEffect(() => setTyped(query), [query]);

  // The address follows the box, so that going back finds the search as it was left.
  useEffect(() => {
    if (typed === query) return;
    const timer = setTimeout(() => navigate(to.people(typed), { replace: true }), typingPause);
    return () => clearTimeout(timer);
  }, [typed, query]);

  return (
    <>
      <PageHeader title="Find people" />
      <search class="search">
        <Icon name="search" />
        <input
          type="search"
          name="q"
          dir="auto"
          placeholder="Username or name"
          aria-label="Username or name"
          autocapitalize="none"
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </search>
      {bare(query) ? <Results query={query} /> : <Suggestions />}
    </>
  );
}

function Results({ query }: { query: string }) {
  const exact = parseUserId(query);
  const job = useLoad(async () => exact && findUser(exact), [exact]);
  const wanted = fold(bare(query));
  const found = names
    .entries()
    .filter(([userId, name]) => userId.includes(wanted) || fold(name).includes(wanted))
    .map(([userId]) => userId)
    .sort((a, b) => Number(b === exact) - Number(a === exact) || a.localeCompare(b))
    .slice(0, 20);
  const scope = "A whole username finds anyone. Part of a name finds only people you’ve come across.";

  if (found.length > 0) {
    return (
      <>
        <PersonList userIds={found} />
        <p class="list-foot">{scope}</p>
      </>
    );
  }
  if (exact && users.get(exact) === undefined) return <Awaiting job={job} what={`@${exact}`} />;
  return (
    <Empty icon="search" title="Nobody found">
      <p>{scope}</p>
    </Empty>
  );
}

/** Case and accents don't count in a search. */
function fold(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

function Suggestions() {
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
