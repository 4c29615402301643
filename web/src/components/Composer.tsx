import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { uuid } from "../lib/uuid.ts";
import { submit } from "../outbox/outbox.ts";
import { composing, draft, editDraft, endDraft } from "../state/draft.ts";
import { me } from "../state/session.ts";
import { showToast } from "../state/toast.ts";
import { characterError, clean, limits, type Measure, measureMessage } from "../text/message.ts";
import { Avatar } from "./Avatar.tsx";
import { Dialog } from "./Dialog.tsx";
import { ScheduleButton } from "./ScheduleDialog.tsx";

export function Composer({ autofocus, onPosted }: { autofocus?: boolean; onPosted?(): void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const counterId = useId();
  const text = draft.value;
  const measure = measureMessage(text);

  useLayoutEffect(() => {
    if (box.current?.value === text) fitToText(box.current);
  }, [text]);

  function post(event: Event) {
    event.preventDefault();
    const typed = draft.peek();
    if (!measureMessage(typed).acceptable) return;
    if (!submit({ kind: "post", chirp: { userId: me, uuid: uuid() }, message: clean(typed) })) return;
    endDraft();
    onPosted?.();
  }

  return (
    <form class="composer row" onSubmit={post}>
      <Avatar userId={me} />
      <div class="row-body">
        <textarea
          ref={box}
          name="message"
          dir="auto"
          rows={2}
          autofocus={autofocus}
          placeholder="What’s the word?"
          aria-label="Your chirp"
          aria-describedby={counterId}
          value={text}
          onInput={(event) => editDraft(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && post(event)}
        />
        <div class="composer-foot">
          <ScheduleButton />
          <span class="error" role="status">
            {characterError(text) ?? complaint(measure)}
          </span>
          <Counter id={counterId} left={measure.left} />
          <button type="submit" class="button primary" aria-disabled={!measure.acceptable}>
            Chirp
          </button>
        </div>
      </div>
    </form>
  );
}

export function ComposeDialog() {
  const close = () => {
    composing.value = false;
  };
  const onPosted = () => {
    close();
    showToast("Your chirp is on its way.");
  };
  if (!composing.value) return null;
  return (
    <Dialog title="New chirp" onClose={close}>
      <Composer autofocus onPosted={onPosted} />
    </Dialog>
  );
}

function Counter({ id, left }: { id: string; left: number }) {
  const level = left < 0 ? "over" : left <= 20 ? "near" : "";
  return (
    <span id={id} class={`counter ${level}`}>
      <span class="left">{left}</span>
      <span class="visually-hidden"> characters left</span>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="10" />
        <circle
          cx="12"
          cy="12"
          r="10"
          pathLength={limits.message}
          stroke-dasharray={`${limits.message - left} 999`}
        />
      </svg>
    </span>
  );
}

function complaint({ left, tooManyBytes }: Measure): string {
  if (left < 0) return "That’s too long.";
  return tooManyBytes ? "That’s over 10 KB: some of these characters are very large." : "";
}

function fitToText(box: HTMLTextAreaElement): void {
  box.style.height = "auto";
  box.style.height = box.value ? `${box.scrollHeight}px` : "";
}
