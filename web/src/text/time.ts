const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;

/** Orders RFC 3339 times exactly: Date drops microseconds, and trimmed zeros spoil a text comparison. */
export function microseconds(timestamp: string): number {
  const fraction = timestamp.match(/\.(\d+)/)?.[1] ?? "";
  const wholeSeconds = Date.parse(timestamp.replace(/\.\d+/, ""));
  return wholeSeconds * 1000 + Number(fraction.padEnd(6, "0").slice(0, 6));
}

/** "now", "5m", "3h", "2d", and after a week the date. A time ahead of this computer's clock is "now". */
export function relativeTime(timestamp: string, now: number, locale?: string): string {
  const time = new Date(timestamp);
  const age = now - time.getTime();
  if (age < minute) return "now";
  if (age < hour) return `${Math.floor(age / minute)}m`;
  if (age < day) return `${Math.floor(age / hour)}h`;
  if (age < 7 * day) return `${Math.floor(age / day)}d`;
  const year = time.getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return time.toLocaleDateString(locale, { month: "short", day: "numeric", year });
}

/** The same for the end of a sentence: "just now", "5m ago", or the date. */
export function timeAgo(timestamp: string, now: number, locale?: string): string {
  const short = relativeTime(timestamp, now, locale);
  if (short === "now") return "just now";
  return now - Date.parse(timestamp) < 7 * day ? `${short} ago` : short;
}

const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function fullTime(timestamp: string): string {
  return full.format(new Date(timestamp));
}
