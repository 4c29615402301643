import { useState } from "preact/hooks";
import type { Screen } from "../api/types.ts";
import { submit } from "../outbox/outbox.ts";
import { screened } from "../outbox/view.ts";
import { passFocusOnIfGone } from "../place.ts";
import { me } from "../state/session.ts";
import { showToast } from "../state/toast.ts";
import { Confirm } from "./Dialog.tsx";
import { Menu } from "./Menu.tsx";

/** Mute and block, on a chirp or a profile. */
export function PersonMenu({ userId }: { userId: string }) {
  const [askedFrom, setAskedFrom] = useState<HTMLElement>();
  if (!me || userId === me) return null;
  const [muted, blocked] = [screened.value.mute.has(userId), screened.value.block.has(userId)];

  function change(kind: Screen | `un${Screen}`, done: string, button: HTMLElement) {
    if (!submit({ kind, otherId: userId })) return;
    showToast(`${done} @${userId}.`);
    passFocusOnIfGone(button);
  }

  return (
    <>
      <Menu
        label={`Mute or block @${userId}`}
        items={[
          {
            icon: "mute",
            label: `${muted ? "Unmute" : "Mute"} @${userId}`,
            onSelect: (button) =>
              muted ? change("unmute", "Unmuted", button) : change("mute", "Muted", button),
          },
          {
            icon: "block",
            label: `${blocked ? "Unblock" : "Block"} @${userId}`,
            danger: !blocked,
            onSelect: (button) => (blocked ? change("unblock", "Unblocked", button) : setAskedFrom(button)),
          },
        ]}
      />
      {askedFrom && (
        <Confirm
          title={`Block @${userId}?`}
          action="Block"
          danger
          onConfirm={() => change("block", "Blocked", askedFrom)}
          onClose={() => setAskedFrom(undefined)}
        >
          Neither of you will see the other’s chirps while signed in, or be notified of the other. Any follow
          between you ends, and unblocking won’t bring it back.
        </Confirm>
      )}
    </>
  );
}
