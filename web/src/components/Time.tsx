import { signal } from "@preact/signals";
import { fullTime, relativeTime, timeAgo } from "../text/time.ts";

const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, 20_000);

export function Time({ timestamp, inWords }: { timestamp: string; inWords?: boolean }) {
  return (
    <time dateTime={timestamp} title={fullTime(timestamp)}>
      {(inWords ? timeAgo : relativeTime)(timestamp, now.value)}
    </time>
  );
}
