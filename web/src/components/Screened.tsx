import type { Screen } from "../api/types.ts";
import { submit } from "../outbox/outbox.ts";
import { screened } from "../outbox/view.ts";
import { passFocusOn } from "../place.ts";
import { loadScreens, screens } from "../state/screens.ts";
import { Identity } from "./Person.tsx";
import { Awaiting } from "./States.tsx";

const words = {
  block: { undo: "Unblock", list: "whom you’ve blocked", none: "You haven’t blocked anyone." },
  mute: { undo: "Unmute", list: "whom you’ve muted", none: "You haven’t muted anyone." },
};

/** Everyone whom the user has blocked, or muted. */
export function Screened({ kind }: { kind: Screen }) {
  const userIds = [...screened.value[kind]].sort();
  if (userIds.length === 0) {
    if (!screens.value) return <Awaiting job={loadScreens} what={words[kind].list} />;
    return <p class="page-note">{words[kind].none}</p>;
  }
  return (
    <ul class={`screened ${kind}`}>
      {userIds.map((userId) => (
        <li key={userId} class="person row">
          <Identity userId={userId} />
          <UndoButton kind={kind} userId={userId} />
        </li>
      ))}
    </ul>
  );
}

export function UndoButton({ kind, userId }: { kind: Screen; userId: string }) {
  return (
    <button
      type="button"
      class="button undo"
      aria-label={`${words[kind].undo} @${userId}`}
      onClick={(event) => submit({ kind: `un${kind}`, otherId: userId }) && passFocusOn(event.currentTarget)}
    >
      {words[kind].undo}
    </button>
  );
}
