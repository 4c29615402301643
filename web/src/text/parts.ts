import type { Chirp } from "../api/types.ts";
import { splitGraphemes } from "./message.ts";

export interface Part {
  kind: "text" | "mention" | "hashtag" | "url";
  /** As written in the message. */
  text: string;
  /** The user id, tag or URL. */
  value: string;
}

/** Cuts a message at the spans that the server found. The parts' texts add up to the message. */
export function splitMessage(chirp: Pick<Chirp, "message" | "mentions" | "hashtags" | "urls">): Part[] {
  const spans = [
    ...(chirp.mentions ?? []).map((span) => ({ ...span, kind: "mention" as const })),
    ...(chirp.hashtags ?? []).map((span) => ({ ...span, kind: "hashtag" as const })),
    ...(chirp.urls ?? [])
      .filter((span) => isWebUrl(span.value))
      .map((span) => ({ ...span, kind: "url" as const })),
  ].sort((a, b) => a.start - b.start);

  const bytes = new TextEncoder().encode(chirp.message);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const parts: Part[] = [];
  let done = 0;
  const take = (end: number, kind: Part["kind"], value = "") => {
    if (end > done) parts.push({ kind, value, text: decoder.decode(bytes.subarray(done, end)) });
    done = end;
  };
  for (const span of spans) {
    if (span.start < done) continue;
    take(span.start, "text");
    take(span.end, span.kind, span.value);
  }
  take(bytes.length, "text");
  return parts;
}

/** The page doesn't leave it to the server to keep javascript: out of an href. */
function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url) && URL.canParse(url);
}

/** A short label made from where the link really goes, so that it can't pose as another host. */
export function urlLabel(url: string): string {
  const { host, pathname, search, hash } = new URL(url);
  const rest = splitGraphemes(readable(pathname + search + hash).replace(/^\/$/, ""));
  return host + (rest.length > 28 ? `${rest.slice(0, 26).join("")}…` : rest.join(""));
}

/** Turns percent codes back into letters. Those of spaces, signs and invisible characters stay. */
function readable(path: string): string {
  return path.replace(/(%[89A-F][\dA-F])+/gi, (codes) => {
    try {
      return decodeURIComponent(codes).replace(/[\p{C}\p{Z}\p{DI}]/gu, encodeURIComponent);
    } catch {
      return codes; // They aren't UTF-8.
    }
  });
}
