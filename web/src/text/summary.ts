import type { Chirp } from "../api/types.ts";

/** Words that stand for a chirp where it is quoted, since it may be pictures alone. */
export function summary({ message, media = [] }: Chirp): string {
  if (message) return message;
  const what = media.length > 1 ? `${media.length} pictures` : "A picture";
  return media[0]?.alt ? `${what}: ${media[0].alt}` : what;
}
