import { signal } from "@preact/signals";
import { fullTime, relativeTime } from "../text/time.ts";

const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, 20_000);

export function Time({ timestamp }: { timestamp: string }) {
  return (
    <time dateTime={timestamp} title={fullTime(timestamp)}>
      {relativeTime(timestamp, now.value)}
    </time>
  );
}
