import { useLayoutEffect, useRef } from "preact/hooks";
import { Heading } from "../controls.tsx";
import { query, setQuery } from "../route.ts";
import type { State } from "../types.ts";
import { Account } from "./Account.tsx";

/** The address holds the id, so a reload keeps it. */
export function Users({ now }: { now: State }) {
  const { id = "" } = query.value;
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current) field.current.value = id;
  }, [id]);

  function find(event: Event) {
    event.preventDefault();
    setQuery({ id: field.current?.value.trim().toLowerCase().replace(/^@/, "") });
  }

  return (
    <div class="users">
      <Heading title="Users" lead="The state of an account, and what an operator can do about it.">
        <form class="find" onSubmit={find}>
          <input
            ref={field}
            aria-label="Username"
            placeholder="Username"
            autocomplete="off"
            autocapitalize="none"
            spellcheck={false}
          />
          <button type="submit" class="button small">
            Find
          </button>
        </form>
      </Heading>
      {id ? (
        <Account key={id} now={now} id={id} />
      ) : (
        <p class="panel empty">
          Find a user to suspend them, make them a reset link, or watch their erasure.
        </p>
      )}
    </div>
  );
}
