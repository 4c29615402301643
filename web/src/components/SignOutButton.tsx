import { useState } from "preact/hooks";
import { outbox } from "../outbox/outbox.ts";
import { signOut } from "../state/account.ts";
import { showToast } from "../state/toast.ts";
import { plural } from "../text/plural.ts";
import { Confirm } from "./Dialog.tsx";
import { Icon } from "./Icon.tsx";

export function SignOutButton() {
  const [asking, setAsking] = useState(false);
  const unsent = outbox.entries.value.length;
  const leave = () =>
    signOut().catch(() => showToast("Chirper can’t be reached, so you’re still signed in."));

  return (
    <>
      <button
        type="button"
        class="icon-button sign-out"
        aria-label="Sign out"
        title="Sign out"
        onClick={() => (unsent > 0 ? setAsking(true) : leave())}
      >
        <Icon name="leave" />
      </button>
      {asking && (
        <Confirm
          title="Sign out now?"
          action="Sign out"
          danger
          onConfirm={leave}
          onClose={() => setAsking(false)}
        >
          Your outbox holds {plural(unsent, "unsent item")}. Signing out empties it.
        </Confirm>
      )}
    </>
  );
}
