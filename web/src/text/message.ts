// The server's rules for text, so that a form can say no before the server does.

export const limits = { message: 280, messageBytes: 10_240, name: 50, bio: 160 };

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });

/** Trims as Go does. String.trim keeps U+0085 and removes U+FEFF. */
export function trim(text: string): string {
  return text.replace(/^\p{White_Space}+|(?<!\p{White_Space})\p{White_Space}+$/gu, "");
}

export function clean(typed: string): string {
  return trim(typed.replaceAll("\r\n", "\n").normalize("NFC"));
}

/** The length that the server finds in what was typed. */
export function countCharacters(typed: string): number {
  let count = 0;
  for (const _ of graphemes.segment(clean(typed))) count++;
  return count;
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

export function measureMessage(typed: string): Measure {
  const count = countCharacters(typed);
  const tooManyBytes = countBytes(clean(typed)) > limits.messageBytes;
  const left = limits.message - count;
  return { left, tooManyBytes, acceptable: count > 0 && left >= 0 && !tooManyBytes };
}
