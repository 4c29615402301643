// What is wrong with each field of an account, if anything.

import { countBytes, countCharacters, limits } from "./message.ts";
import { plural } from "./plural.ts";
import { isReserved, parseUserId } from "./userId.ts";

export function userIdError(typed: string): string | undefined {
  if (isReserved(typed)) return "That username is reserved.";
  return parseUserId(typed) ? undefined : "Use 1 to 30 of a–z, 0–9, _ and -, with no - at either end.";
}

export function nameError(typed: string): string | undefined {
  return countCharacters(typed) === 0 ? "Enter a name." : lengthError(typed, limits.name);
}

export function bioError(typed: string): string | undefined {
  return lengthError(typed, limits.bio);
}

export function passwordError(typed: string): string | undefined {
  if (countBytes(typed) < 8) return "Use at least 8 characters.";
  return countBytes(typed) > 256 ? "That’s too long: the most is 256 bytes." : undefined;
}

function lengthError(typed: string, limit: number): string | undefined {
  const over = countCharacters(typed) - limit;
  return over > 0 ? `That’s ${plural(over, "character")} too long.` : undefined;
}
