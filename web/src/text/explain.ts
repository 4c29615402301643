import type { Problem } from "../api/problem.ts";

/** What a form says of a failure. `doing` names its job, and `byCode` has its own words for some refusals. */
export function explain(problem: Problem | undefined, doing: string, byCode: Record<string, string> = {}) {
  if (!problem) return undefined;
  if (problem.status >= 500) return `${doing} is unavailable right now. Try again in a moment.`;
  return byCode[problem.code] ?? problem.sentence;
}
