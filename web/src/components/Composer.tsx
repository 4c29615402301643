import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { uuid } from "../lib/uuid.ts";
import { submit } from "../outbox/outbox.ts";
import { attach, pastedFiles } from "../pictures/attach.ts";
import { refusals } from "../pictures/uploads.ts";
import type { Draft } from "../state/draft.ts";
import { hasMedia } from "../state/health.ts";
import { me } from "../state/session.ts";
import { altError, characterError, clean, type Measure, measureMessage } from "../text/message.ts";
import { Attachments } from "./Attachments.tsx";
import { Avatar } from "./Avatar.tsx";
import { Counter } from "./Counter.tsx";
import { Icon } from "./Icon.tsx";
import { PictureChooser } from "./PictureChooser.tsx";
import { ScheduleButton } from "./ScheduleDialog.tsx";

interface ComposerProps {
  draft: Draft;
  autofocus?: boolean;
  onPosted?(): void;
}

export function Composer({ draft, autofocus, onPosted }: ComposerProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  const counterId = useId();
  const [dropping, setDropping] = useState(false);
  const [leftOut, setLeftOut] = useState<string>();
  const { replyTo } = draft;
  const { text, pictures } = draft.contents.value;
  const measure = measureMessage(text);

  useLayoutEffect(() => {
    if (box.current?.value === text) fitToText(box.current);
  }, [text]);

  useLayoutEffect(() => setLeftOut(undefined), [text, pictures.length === 0]);

  function post(event: Event) {
    event.preventDefault();
    if (!isReady(draft)) return;
    const { text, pictures } = draft.contents.peek();
    if (
      !submit({ kind: "post", chirp: { userId: me, uuid: uuid() }, message: clean(text), replyTo, pictures })
    )
      return;
    draft.end();
    onPosted?.();
  }

  const add = (files: File[]) => attach(draft, files).then(setLeftOut);

  function take(event: Event, files: File[]) {
    setDropping(false);
    if (files.length === 0 || !hasMedia.peek()) return;
    event.preventDefault();
    void add(files);
  }

  function onDragOver(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files") || !hasMedia.peek()) return;
    event.preventDefault();
    setDropping(true);
  }

  return (
    <form
      class={`composer row${dropping ? " dropping" : ""}`}
      onSubmit={post}
      onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && post(event)}
      onPaste={(event) => take(event, pastedFiles(event.clipboardData))}
      onDrop={(event) => take(event, [...(event.dataTransfer?.files ?? [])])}
      onDragOver={onDragOver}
      onDragLeave={() => setDropping(false)}
    >
      <Avatar userId={me} />
      <div class="row-body">
        <textarea
          ref={box}
          name="message"
          dir="auto"
          rows={replyTo ? 1 : 2}
          autofocus={autofocus}
          placeholder={replyTo ? "Write a reply" : "What’s the word?"}
          aria-label={replyTo ? "Your reply" : "Your chirp"}
          aria-describedby={counterId}
          value={text}
          onInput={(event) => draft.edit({ text: event.currentTarget.value })}
        />
        <Attachments draft={draft} />
        <p class="error complaint" role="status">
          {characterError(text) ?? complaint(measure) ?? leftOut}
        </p>
        <div class="composer-foot">
          <div class="tools">
            {hasMedia.value && (
              <PictureChooser class="icon-button" title="Add pictures" multiple onChoose={add}>
                <Icon name="picture" />
              </PictureChooser>
            )}
            {/* A scheduled chirp is text alone. */}
            {!replyTo && pictures.length === 0 && <ScheduleButton />}
          </div>
          <Counter id={counterId} left={measure.left} />
          <button type="submit" class="button primary" aria-disabled={!isReady(draft)}>
            {replyTo ? "Reply" : "Chirp"}
          </button>
        </div>
      </div>
    </form>
  );
}

function isReady(draft: Draft): boolean {
  const { text, pictures } = draft.contents.value;
  const picturesFit = pictures.every(({ id, alt }) => !refusals.get(id) && !altError(alt));
  return picturesFit && measureMessage(text, pictures.length > 0).acceptable;
}

function complaint({ left, tooManyBytes }: Measure): string | undefined {
  if (left < 0) return "That’s too long.";
  return tooManyBytes ? "That’s over 10 KB: some of these characters are very large." : undefined;
}

function fitToText(box: HTMLTextAreaElement): void {
  box.style.height = "auto";
  box.style.height = box.value ? `${box.scrollHeight}px` : "";
}
