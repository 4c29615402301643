import { composing } from "../state/draft.ts";
import { showToast } from "../state/toast.ts";
import { chirpOf } from "../store/chirps.ts";
import { summary } from "../text/summary.ts";
import { Composer } from "./Composer.tsx";
import { Dialog } from "./Dialog.tsx";

export function ComposeDialog() {
  const draft = composing.value;
  if (!draft) return null;
  const { replyTo } = draft;
  const parent = replyTo && chirpOf(replyTo);

  function onPosted() {
    close();
    showToast(`Your ${replyTo ? "reply" : "chirp"} is on its way.`);
  }

  return (
    <Dialog title={replyTo ? `Reply to @${replyTo.userId}` : "New chirp"} onClose={close}>
      {parent && (
        <p class="quote prose answered" dir="auto">
          {summary(parent)}
        </p>
      )}
      <Composer draft={draft} autofocus onPosted={onPosted} />
    </Dialog>
  );
}

function close(): void {
  composing.value = undefined;
}
