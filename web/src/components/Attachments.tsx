// Pictures that are not posted yet: in the composer, and in the outbox.

import { useEffect, useState } from "preact/hooks";
import { useLoad } from "../hooks.ts";
import { detach } from "../pictures/attach.ts";
import { type Attachment, fileOf, progress, refusals, uploadOnce } from "../pictures/uploads.ts";
import type { Draft } from "../state/draft.ts";
import { altError } from "../text/message.ts";
import { Icon } from "./Icon.tsx";

export function Attachments({ draft }: { draft: Draft }) {
  const { pictures } = draft.contents.value;
  const describe = (id: string, alt: string) =>
    draft.edit({
      pictures: draft.contents.peek().pictures.map((old) => (old.id === id ? { id, alt } : old)),
    });
  if (pictures.length === 0) return null;
  return (
    <ul class="attachments">
      {pictures.map((picture, i) => (
        <Row
          key={picture.id}
          picture={picture}
          name={`picture ${i + 1}`}
          onDescribe={(alt) => describe(picture.id, alt)}
          onRemove={() => detach(draft, picture.id)}
        />
      ))}
    </ul>
  );
}

interface RowProps {
  picture: Attachment;
  name: string;
  onDescribe(alt: string): void;
  onRemove(): void;
}

function Row({ picture, name, onDescribe, onRemove }: RowProps) {
  const problem = useLoad(() => uploadOnce(picture.id), []).problem.value;
  const refusal = refusals.get(picture.id)?.sentence;
  const error = refusal ?? altError(picture.alt);
  return (
    <li class={refusal ? "attachment refused" : "attachment"}>
      <Preview picture={picture} />
      <div class="row-body">
        {!refusal && (
          <textarea
            name="alt"
            dir="auto"
            rows={2}
            placeholder="Describe this picture"
            aria-label={`Description of ${name}`}
            value={picture.alt}
            onInput={(event) => onDescribe(event.currentTarget.value)}
          />
        )}
        <p class={error ? "note error" : "note"} role="status">
          {error ?? (problem && "Not uploaded yet. Your chirp can wait for it in the outbox.")}
        </p>
      </div>
      <button
        type="button"
        class="icon-button remove"
        aria-label={`Remove ${name}`}
        title="Remove"
        onClick={(event) => {
          event.currentTarget.form?.querySelector("textarea")?.focus();
          onRemove();
        }}
      >
        <Icon name="close" />
      </button>
    </li>
  );
}

export function Previews({ pictures = [] }: { pictures?: readonly Attachment[] }) {
  if (pictures.length === 0) return null;
  return (
    <div class="previews">
      {pictures.map((picture) => (
        <Preview key={picture.id} picture={picture} />
      ))}
    </div>
  );
}

function Preview({ picture: { id, alt } }: { picture: Attachment }) {
  const [file, setFile] = useState<Blob>();
  useLoad(async () => setFile(await fileOf(id)), [id]);
  const url = useObjectUrl(file);
  const sent = progress.get(id);
  return (
    <span class="preview">
      <Icon name="picture" />
      {url && <img src={url} alt={alt} onError={() => setFile(undefined)} />}
      {sent !== undefined && <progress aria-label="Upload" value={sent} />}
    </span>
  );
}

/** An address for a file, for as long as the component shows it. */
export function useObjectUrl(file?: Blob | null): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = file ? URL.createObjectURL(file) : undefined;
    setUrl(made);
    return made ? () => URL.revokeObjectURL(made) : undefined;
  }, [file]);
  return url;
}
