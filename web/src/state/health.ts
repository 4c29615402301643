import { signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { services } from "../api/types.ts";
import { Job } from "../lib/job.ts";

const allServices = [...services, "presence", "search", "media"] as const;
export type Service = (typeof allServices)[number] | "gateway";

/** What is unavailable. With the gateway down, nothing is known of the services behind it. */
export const down = signal<readonly Service[]>([]);

/** A deployment may leave the media service out. The page then offers no pictures, and reports no outage. */
export const hasMedia = signal(true);

/** Counts the moments at which the page may have missed something, or may now succeed where it failed. */
export const resumed = signal(0);

export function deployed(): Service[] {
  return allServices.filter((name) => name !== "media" || hasMedia.value);
}

export function resume(): void {
  resumed.value = resumed.peek() + 1;
}

const poll = new Job(async () => {
  const before = down.peek();
  const now = await askGateway();
  if (now.join() !== before.join()) down.value = now;
  if (before.some((service) => !now.includes(service))) resume();
  if (!document.hidden) poll.runIn(now.length > 0 ? 1500 : 5000);
});

/** Looks now, because a request has failed. While something is down the poll is frequent anyway. */
export function checkHealth(): void {
  if (down.peek().length === 0) poll.run();
}

export function watchHealth(): void {
  const wake = () => {
    if (document.hidden) return;
    poll.run();
    resume();
  };
  addEventListener("online", wake);
  addEventListener("offline", poll.run);
  document.addEventListener("visibilitychange", wake);
  poll.run();
}

async function askGateway(): Promise<Service[]> {
  try {
    const response = await fetch(api.status, { cache: "no-store", signal: AbortSignal.timeout(8000) });
    const status: { services: { name: string; ready: boolean }[] } = await response.json();
    hasMedia.value = status.services.some(({ name }) => name === "media");
    return deployed().filter(
      (name) => !status.services.some((service) => service.name === name && service.ready),
    );
  } catch {
    return ["gateway"];
  }
}
