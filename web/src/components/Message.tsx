import type { Chirp } from "../api/types.ts";
import { to } from "../routes.ts";
import { type Part, splitMessage, urlLabel } from "../text/parts.ts";
import { Folded } from "./Folded.tsx";

export function Message({ chirp }: { chirp: Chirp }) {
  if (!chirp.message) return null;
  return (
    <Folded>
      <p class="message prose" dir="auto">
        {splitMessage(chirp).map(renderPart)}
      </p>
    </Folded>
  );
}

function renderPart({ kind, text, value }: Part) {
  switch (kind) {
    case "text":
      return text;
    case "mention":
      return (
        <a href={to.profile(value)} dir="ltr">
          {text}
        </a>
      );
    case "hashtag":
      return (
        <a href={to.tag(value)} dir="auto">
          {text}
        </a>
      );
    case "url":
      return (
        <a
          href={value}
          title={new URL(value).href}
          dir="ltr"
          target="_blank"
          rel="noopener noreferrer nofollow ugc"
        >
          {urlLabel(value)}
        </a>
      );
  }
}
