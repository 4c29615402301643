import { useEffect, useState } from "preact/hooks";
import type { Picture } from "../api/types.ts";
import { Dialog } from "./Dialog.tsx";
import { Icon } from "./Icon.tsx";
import { Photo } from "./Photo.tsx";

/** A chirp's pictures. The chirp says how large they are, so their boxes are right before any has come. */
export function Pictures({ pictures = [] }: { pictures?: readonly Picture[] }) {
  const [viewed, setViewed] = useState<number>();
  const [first, second] = pictures;
  if (!first) return null;
  return (
    <>
      <div class={`pictures of-${pictures.length}`} style={second ? undefined : sizeOf(first)}>
        {pictures.map((picture, i) => (
          <button
            key={picture.id}
            type="button"
            class="picture"
            aria-label={`View picture: ${altOf(picture)}`}
            onClick={() => setViewed(i)}
          >
            <Shown picture={picture} src={picture.thumbnailUrl} sharp={second ? undefined : picture.url} />
          </button>
        ))}
      </div>
      {viewed !== undefined && <Viewer pictures={pictures} at={viewed} onMove={setViewed} />}
    </>
  );
}

interface ViewerProps {
  pictures: readonly Picture[];
  at: number;
  /** Goes to another picture, or closes the viewer when given none. */
  onMove(to?: number): void;
}

function Viewer({ pictures, at, onMove }: ViewerProps) {
  const picture = pictures[at] as Picture;
  const count = pictures.length;
  const step = (by: number) => onMove((at + by + count) % count);

  useEffect(() => {
    const onKey = ({ key, altKey, metaKey }: KeyboardEvent) => {
      if (altKey || metaKey) return;
      if (key === "ArrowLeft") step(-1);
      if (key === "ArrowRight") step(1);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  return (
    <Dialog title={count > 1 ? `Picture ${at + 1} of ${count}` : "Picture"} onClose={() => onMove()}>
      <div class="viewer">
        <div class="picture" style={sizeOf(picture)}>
          <Shown key={picture.id} picture={picture} src={picture.url} />
        </div>
      </div>
      <div class="viewer-foot">
        {count > 1 && <Step icon="back" label="Previous picture" onClick={() => step(-1)} />}
        {/* A long description scrolls, by keyboard too. */}
        <p class="prose" dir="auto" aria-live="polite" tabIndex={picture.alt ? 0 : undefined}>
          {picture.alt}
        </p>
        {count > 1 && <Step icon="next" label="Next picture" onClick={() => step(1)} />}
      </div>
    </Dialog>
  );
}

function Step({ icon, label, onClick }: { icon: "back" | "next"; label: string; onClick(): void }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

function Shown({ picture, ...sources }: { picture: Picture; src: string; sharp?: string }) {
  return (
    <Photo {...sources} alt={altOf(picture)}>
      <span class="alt-text" aria-hidden="true">
        <Icon name="picture" />
        <span dir="auto">{altOf(picture)}</span>
      </span>
    </Photo>
  );
}

function altOf({ alt }: Picture): string {
  return alt || "A picture with no description";
}

function sizeOf({ width, height }: Picture) {
  return { "--ratio": width / height, "--width": `${width}px` };
}
