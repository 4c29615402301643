import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { query } from "../route.ts";

interface Props {
  /** One of the log's keys, to show what they look like. */
  someKey?: string;
  onFind(typed: string): void;
}

export function Find({ someKey, onFind }: Props) {
  const hint = useId();
  const example = useRef(someKey);
  example.current ??= someKey;
  const found = query.value.find ?? "";
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current) field.current.value = found;
  }, [found]);
  return (
    <>
      <form
        class="find"
        onSubmit={(event) => {
          event.preventDefault();
          onFind(field.current?.value ?? "");
        }}
      >
        <input
          ref={field}
          aria-label="A user’s id, an entity’s key, or a trace’s id"
          aria-describedby={hint}
          placeholder="A user, a key, or a trace’s id"
          autocomplete="off"
        />
        <button type="submit" class="button small">
          Find
        </button>
      </form>
      <p id={hint} class="note key-hint">
        {example.current && (
          <>
            A key in this log looks like <code>{example.current}</code>
          </>
        )}
      </p>
    </>
  );
}
