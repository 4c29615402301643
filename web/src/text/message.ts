// The server's rules for text, so that a form can say no before the server does.

import { plural } from "./plural.ts";

export const limits = {
  message: 280,
  messageBytes: 10_240,
  name: 50,
  bio: 160,
  alt: 1500,
  pictures: 4,
  pictureBytes: 20 << 20,
};

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/** Trims as Go does. String.trim keeps U+0085 and removes U+FEFF. */
export function trim(text: string): string {
  return text.replace(/^\p{White_Space}+|(?<!\p{White_Space})\p{White_Space}+$/gu, "");
}

// kit/text/characters.go has the same classes of characters.
const blank = String.raw`\t\p{Zs}\u115F\u1160\u2800\u3164\uFFA0`;
const zeroWidth = String.raw`\p{Cf}\u034F\u17B4\u17B5\u180B-\u180F\uFE00-\uFE0F\u{E0000}-\u{E0FFF}`;
const visible = new RegExp(`[^\\n${blank}${zeroWidth}]`, "u");
const gap = new RegExp(`[${blank}](?:[${zeroWidth}]*[${blank}])+|\\t`, "gu");
const lineEnd = /\r*\n|[\r\v\f\u0085\u2028\u2029]/g;
const turn = /[\u202A-\u202E\u2066-\u2069]/g;

/** What the server would store. A text with nothing visible is empty. */
export function clean(typed: string): string {
  const text = trim(typed.replace(turn, "").replace(lineEnd, "\n")).normalize("NFC");
  return visible.test(text) ? text : "";
}

export function cleanName(typed: string): string {
  return clean(typed.replace(gap, " "));
}

/** Says why the server would refuse these characters, however few they are. */
export function characterError(typed: string): string | undefined {
  if (/[^\P{Cc}\n\t]/u.test(clean(typed)))
    return "That has a hidden control character. Try typing it afresh.";
  return trim(typed) && !clean(typed) ? "That has nothing visible in it." : undefined;
}

export function altError(typed: string): string | undefined {
  const over = countCharacters(typed) - limits.alt;
  return over > 0 ? `That’s ${plural(over, "character")} too long.` : characterError(typed);
}

export function splitGraphemes(text: string): string[] {
  return Array.from(graphemes.segment(text), ({ segment }) => segment);
}

/** The length that the server finds in what was typed. */
export function countCharacters(typed: string): number {
  return splitGraphemes(clean(typed)).length;
}

export function countBytes(text: string): number {
  return new TextEncoder().encode(text).length;
}

export interface Measure {
  /** Characters to spare: negative when there are too many. */
  left: number;
  tooManyBytes: boolean;
  acceptable: boolean;
}

/** A chirp with pictures needs no words. */
export function measureMessage(typed: string, mayBeEmpty = false): Measure {
  const count = countCharacters(typed);
  const tooManyBytes = countBytes(clean(typed)) > limits.messageBytes;
  const left = limits.message - count;
  return {
    left,
    tooManyBytes,
    acceptable: (count > 0 || mayBeEmpty) && left >= 0 && !tooManyBytes && !characterError(typed),
  };
}
