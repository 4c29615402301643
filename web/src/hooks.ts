import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { asProblem, type Problem } from "./api/problem.ts";
import type { ChirpId, User } from "./api/types.ts";
import { watched } from "./feed/updates.ts";
import { Job } from "./lib/job.ts";
import { uuid } from "./lib/uuid.ts";
import { resumed } from "./state/health.ts";
import { findUser } from "./state/people.ts";
import { expiryOf, userOf } from "./store/people.ts";

/** Runs `load` now, when an input changes, and whenever the page may have missed something. */
export function useLoad(load: () => Promise<unknown>, inputs: unknown[]): Job {
  const latest = useRef(load);
  latest.current = load;
  // One job for all inputs, so that a slow response can't land on top of a newer one.
  const job = useMemo(() => new Job(() => latest.current()), []);
  useLayoutEffect(job.run, inputs);
  useLayoutEffect(() => {
    const unsubscribe = resumed.subscribe(job.run);
    return () => {
      unsubscribe();
      job.stop();
    };
  }, [job]);
  return job;
}

/** Someone's profile, which is read again whenever it may be out of date. */
export function useUser(userId: string): User | null | undefined {
  useLoad(() => findUser(userId), [userId, expiryOf(userId)]);
  return userOf(userId);
}

/** Asks for live changes to these authors' chirps, whether or not the user follows them, and for a chirp's new replies. */
export function useWatch(userIds: string[], thread?: ChirpId): void {
  const authors = [...new Set(userIds)];
  const [opened] = useState(thread);
  useEffect(() => {
    watched.value = { authors, thread: opened };
  }, [authors.join()]);
}

/**
 * Submits a form. The action gets an Idempotency-Key that stays the same until `contents` changes,
 * so that trying again after an unknown outcome is a retry and not a second request.
 */
export function useSubmit(contents: unknown, action: (key: string) => Promise<void>) {
  const fingerprint = JSON.stringify(contents);
  const attempt = useMemo(() => ({ fingerprint, key: uuid() }), [fingerprint]);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ key: string; problem: Problem }>();

  async function submit(): Promise<void> {
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    try {
      await action(attempt.key);
    } catch (error) {
      setFailure({ key: attempt.key, problem: asProblem(error) });
    }
    setBusy(false);
  }
  return { submit, busy, problem: failure?.key === attempt.key ? failure.problem : undefined };
}
