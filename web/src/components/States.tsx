// What a list shows when it has nothing to show: empty, loading or failed.

import type { ComponentChildren } from "preact";
import type { Job } from "../lib/job.ts";
import { Icon, type IconName } from "./Icon.tsx";

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Skeleton({ rows = 4 }: { rows?: number }) {
  return (
    <div class="skeleton" role="status">
      <span class="visually-hidden">Loading…</span>
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <div key={row} class="row">
          <span class="avatar medium" />
          <div class="row-body">
            <i />
            <i />
            <i />
          </div>
        </div>
      ))}
    </div>
  );
}

/** Stands in for `what` until its job has brought it. */
export function Awaiting({ job, what }: { job: Job; what: string }) {
  const problem = job.problem.value;
  if (!problem) return <Skeleton />;
  if (problem.transient) return <Unavailable what={what} />;
  return (
    <Empty icon="alert" title={`Couldn’t load ${what}`}>
      <p>{problem.sentence}</p>
      <button type="button" class="button" onClick={job.run}>
        Try again
      </button>
    </Empty>
  );
}

export function Unavailable({ what }: { what: string }) {
  return (
    <Empty icon="cloud" title={`Can’t load ${what} right now`}>
      <p>Chirper keeps trying, so there’s no need to reload.</p>
    </Empty>
  );
}
