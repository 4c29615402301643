import { useRef, useState } from "preact/hooks";
import type { Chirp } from "../api/types.ts";
import { submit } from "../outbox/outbox.ts";
import { passFocusOn } from "../place.ts";
import { to } from "../routes.ts";
import { me } from "../state/session.ts";
import { showToast } from "../state/toast.ts";
import { Confirm } from "./Dialog.tsx";
import { Icon } from "./Icon.tsx";
import { LikeButton } from "./LikeButton.tsx";

export function ChirpActions({ chirp }: { chirp: Chirp }) {
  return (
    <div class="actions">
      <LikeButton chirp={chirp} />
      {navigator.clipboard && <CopyLink chirp={chirp} />}
      {chirp.userId === me && <DeleteButton chirp={chirp} />}
    </div>
  );
}

function CopyLink({ chirp }: { chirp: Chirp }) {
  const copy = () =>
    navigator.clipboard.writeText(location.origin + to.chirp(chirp)).then(
      () => showToast("Link copied."),
      () => showToast("The browser wouldn’t let Chirper copy the link."),
    );
  return (
    <button type="button" class="action" aria-label="Copy link" title="Copy link" onClick={copy}>
      <Icon name="link" />
    </button>
  );
}

function DeleteButton({ chirp: { userId, uuid, message } }: { chirp: Chirp }) {
  const [asking, setAsking] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const remove = () =>
    submit({ kind: "delete", chirp: { userId, uuid }, message }) && passFocusOn(button.current);
  return (
    <>
      <button
        ref={button}
        type="button"
        class="action delete"
        aria-label="Delete"
        title="Delete"
        onClick={() => setAsking(true)}
      >
        <Icon name="trash" />
      </button>
      {asking && (
        <Confirm
          title="Delete this chirp?"
          action="Delete"
          danger
          onConfirm={remove}
          onClose={() => setAsking(false)}
        >
          <p class="quote prose" dir="auto">
            {message}
          </p>
          It will go from your profile and from everyone’s feed. This can’t be undone.
        </Confirm>
      )}
    </>
  );
}
