import { useRef, useState } from "preact/hooks";
import type { Chirp } from "../api/types.ts";
import { chirpKey, idOf } from "../feed/order.ts";
import { submit } from "../outbox/outbox.ts";
import { lastPending, repostsOf } from "../outbox/view.ts";
import { passFocusOn, passFocusOnIfGone } from "../place.ts";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { composing, draftOf } from "../state/draft.ts";
import { me } from "../state/session.ts";
import { showToast } from "../state/toast.ts";
import { countsOf } from "../store/chirps.ts";
import { plural } from "../text/plural.ts";
import { summary } from "../text/summary.ts";
import { CountButton } from "./CountButton.tsx";
import { Confirm } from "./Dialog.tsx";
import { Icon } from "./Icon.tsx";
import { LikeButton } from "./LikeButton.tsx";
import { PersonMenu } from "./PersonMenu.tsx";

export function ChirpActions({ chirp }: { chirp: Chirp }) {
  return (
    <div class="actions">
      <ReplyButton chirp={chirp} />
      <RepostButton chirp={chirp} />
      <LikeButton chirp={chirp} />
      {navigator.clipboard && <CopyLink chirp={chirp} />}
      {chirp.userId === me ? <DeleteButton chirp={chirp} /> : <PersonMenu userId={chirp.userId} />}
    </div>
  );
}

function ReplyButton({ chirp }: { chirp: Chirp }) {
  const { replies } = countsOf(chirp);
  function reply() {
    if (me) composing.value = draftOf(chirp);
    else navigate(to.signIn(to.chirp(chirp)));
  }
  const label = `Reply, ${plural(replies, "reply", "replies")}`;
  return <CountButton name="reply" icon="reply" label={label} count={replies} onClick={reply} />;
}

function RepostButton({ chirp }: { chirp: Chirp }) {
  const { reposts, reposted } = repostsOf(chirp);
  function toggle(button: HTMLElement) {
    if (!me) return navigate(to.signIn(to.chirp(chirp)));
    submit({ kind: reposted ? "unrepost" : "repost", chirp: idOf(chirp), message: summary(chirp) });
    passFocusOnIfGone(button);
  }
  return (
    <CountButton
      name="repost"
      icon="repost"
      label={`Repost, ${plural(reposts, "repost")}`}
      count={reposts}
      pressed={reposted}
      wish={lastPending(chirpKey(chirp), "repost", "unrepost")}
      onClick={toggle}
    />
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

function DeleteButton({ chirp }: { chirp: Chirp }) {
  const message = summary(chirp);
  const [asking, setAsking] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const remove = () => submit({ kind: "delete", chirp: idOf(chirp), message }) && passFocusOn(button.current);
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
