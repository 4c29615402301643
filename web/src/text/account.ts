// What is wrong with each field of an account, if anything.

import {
  characterError,
  clean,
  cleanName,
  countBytes,
  countCharacters,
  limits,
  splitGraphemes,
} from "./message.ts";
import { plural } from "./plural.ts";
import { isReserved, parseUserId } from "./userId.ts";

export function userIdError(typed: string): string | undefined {
  if (isReserved(typed)) return "That username is reserved.";
  return parseUserId(typed) ? undefined : "Use 1 to 30 of a–z, 0–9, _ and -, with no - at either end.";
}

export function nameError(typed: string): string | undefined {
  const name = cleanName(typed);
  if (name.includes("\n")) return "Keep it to one line.";
  return characterError(typed) ?? (name ? lengthError(name, limits.name) : "Enter a name.");
}

export function bioError(typed: string): string | undefined {
  return (clean(typed) && characterError(typed)) || lengthError(typed, limits.bio);
}

export function passwordError(typed: string): string | undefined {
  if (splitGraphemes(typed).length < 8) return "Use at least 8 characters.";
  return countBytes(typed) > 256 ? "That’s too long: the most is 256 bytes." : undefined;
}

function lengthError(typed: string, limit: number): string | undefined {
  const over = countCharacters(typed) - limit;
  return over > 0 ? `That’s ${plural(over, "character")} too long.` : undefined;
}
