import type { ComponentChildren } from "preact";

/** An iPhone converts its HEIC photos when it sees this list. */
const pictureTypes = "image/jpeg,image/png,image/webp,image/gif";

interface PictureChooserProps {
  class: string;
  /** For a button that has no words. */
  title?: string;
  multiple?: boolean;
  onChoose(files: File[]): void;
  children: ComponentChildren;
}

/** A button that opens the system's file chooser. */
export function PictureChooser({ multiple, onChoose, children, ...label }: PictureChooserProps) {
  return (
    <label {...label}>
      {children}
      <input
        type="file"
        class="visually-hidden"
        aria-label={label.title}
        accept={pictureTypes}
        multiple={multiple}
        onChange={({ currentTarget: input }) => {
          onChoose([...(input.files ?? [])]);
          // Or choosing the same file again would be no change.
          input.value = "";
        }}
      />
    </label>
  );
}
