// Telling a restore from a lag.
//
// What the page has learned outvotes a read that says less, since that read may only lag. But after a
// restore the read is right, and no offset shows which case it is. So the page asks again, for an answer
// that includes all that the logs have now. If that also says less, history was lost.

import { asProblem, Problem } from "../api/problem.ts";
import { getCurrent } from "../api/request.ts";
import { Job } from "../lib/job.ts";

/** What a current answer means: the page was right, it may have missed something, or history was lost. */
export type Finding = "right" | "missed" | "lost";

interface Doubt {
  path: string;
  judge(current: unknown): Finding;
}

const mostDoubts = 1000;
const usualWait = 500;

/** A service may answer from the lost history for as long as its rebuild takes. */
const waitAfterLoss = 5000;

const doubts = new Map<string, Doubt>();
let remedies: Partial<Record<Finding, () => void>> = {};
let notBefore = 0;

export function onFindings(handlers: typeof remedies): void {
  remedies = handlers;
}

/**
 * Reads `path` again soon, and gives `judge` the current answer, or undefined for a 404. Only what the page
 * knew before this call may be held against that. A doubt replaces an earlier one about the same subject.
 */
export function doubt<T>(subject: string, path: string, judge: (current?: T) => Finding): void {
  if (doubts.size === 0) settling.runIn(Math.max(usualWait, notBefore - Date.now()));
  if (doubts.size < mostDoubts) doubts.set(subject, { path, judge });
}

/** One at a time, so that a hang ties up one connection. */
const settling = new Job(async () => {
  let missed = false;
  try {
    for (const [subject, next] of doubts) {
      const finding = await settle(subject, next);
      missed ||= finding === "missed";
      if (finding !== "lost") continue;
      doubts.clear();
      notBefore = Date.now() + waitAfterLoss;
      return remedies.lost?.();
    }
  } finally {
    if (missed) remedies.missed?.();
  }
});

async function settle(subject: string, asked: Doubt): Promise<Finding> {
  try {
    const finding = await ask(asked);
    if (doubts.get(subject) === asked) doubts.delete(subject);
    return finding;
  } catch (error) {
    // It goes to the back, as the others may need no service that is down.
    const latest = doubts.get(subject) ?? asked;
    doubts.delete(subject);
    doubts.set(subject, latest);
    throw error;
  }
}

async function ask({ path, judge }: Doubt): Promise<Finding> {
  try {
    const { body, stale } = await getCurrent(path);
    if (stale) throw new Problem(503, "stale", "the service has not caught up");
    return judge(body);
  } catch (error) {
    const { code, transient } = asProblem(error);
    if (transient) throw error;
    if (code === "not_found") return judge(undefined);
    return code === "offset_ahead" ? "lost" : "right";
  }
}
