import { signal } from "@preact/signals";
import { asProblem, type Problem } from "../api/problem.ts";
import { backoff } from "./backoff.ts";

/** A task that never overlaps itself, and is retried for as long as its failure may pass. */
export class Job {
  /** Why the last run failed, if it did. */
  readonly problem = signal<Problem | undefined>(undefined);

  private running = false;
  private again = false;
  private stopped = false;
  private failures = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly task: () => Promise<unknown>) {}

  /** Runs the task now, or once more after the run in progress, which may have read too early. */
  readonly run = (): void => {
    clearTimeout(this.timer);
    if (this.running) this.again = true;
    else if (!this.stopped) void this.attempt();
  };

  runIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.run, milliseconds);
  }

  readonly stop = (): void => {
    this.stopped = true;
    clearTimeout(this.timer);
  };

  private async attempt(): Promise<void> {
    this.running = true;
    // Starting after the caller has returned keeps an effect from subscribing to what the task reads.
    await Promise.resolve();
    this.again = false;
    try {
      await this.task();
      this.failures = 0;
      this.problem.value = undefined;
    } catch (error) {
      const problem = asProblem(error);
      this.problem.value = problem;
      if (problem.transient && !this.stopped) {
        this.runIn(Math.max(backoff(++this.failures), problem.retryAfter));
      }
    }
    this.running = false;
    if (this.again) this.run();
  }
}
