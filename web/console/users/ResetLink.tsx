import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { command, operator } from "../api.ts";
import { single } from "../controls.tsx";

/** The link is held only here, and never in the address or the storage. */
export function ResetLink({ userId }: { userId: string }) {
  const [link, setLink] = useState<string>();
  const make = async () => {
    const made = await command<{ link: string }>("POST", operator`users/${userId}/reset`);
    if (made) setLink(made.link);
  };
  return (
    <div class="account-part">
      <div>
        <h3>Password</h3>
        <p>
          A reset link works once, within an hour. Whoever opens it gets the account, so hand it over
          privately.
        </p>
      </div>
      <button type="button" class="button small reset" onClick={single(make)}>
        {link ? "Make another" : "Make a reset link"}
      </button>
      {link && <Link key={link} link={link} />}
    </div>
  );
}

/** It comes selected, as a page served over plain HTTP can't write to the clipboard. */
function Link({ link }: { link: string }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  return (
    <label class="field">
      Copy it now: it isn’t shown again.
      <input ref={field} readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
    </label>
  );
}
