import { useState } from "preact/hooks";
import { fileError } from "../pictures/attach.ts";
import { me } from "../state/session.ts";
import { useObjectUrl } from "./Attachments.tsx";
import { Likeness } from "./Avatar.tsx";
import { PictureChooser } from "./PictureChooser.tsx";

interface AvatarFieldProps {
  /** The picture that the profile has now. */
  saved?: string;
  /** What is to replace it: a file, or null for none. */
  chosen?: File | null;
  onChange(chosen: File | null): void;
}

export function AvatarField({ saved, chosen, onChange }: AvatarFieldProps) {
  const [error, setError] = useState<string>();
  const preview = useObjectUrl(chosen);
  const url = chosen === undefined ? saved : preview;

  function choose([file]: File[]) {
    if (!file) return;
    setError(fileError(file));
    if (!fileError(file)) onChange(file);
  }

  return (
    <div class="avatar-editor">
      <Likeness userId={me} size="large" url={url} />
      <PictureChooser class="button" title={url && "Change picture"} onChoose={choose}>
        {url ? "Change" : "Choose a picture"}
      </PictureChooser>
      {url && (
        <button
          type="button"
          class="button remove"
          aria-label="Remove picture"
          onClick={(event) => {
            event.currentTarget.parentElement?.querySelector("input")?.focus();
            onChange(null);
          }}
        >
          Remove
        </button>
      )}
      <p class="note error" role="status">
        {error}
      </p>
    </div>
  );
}
