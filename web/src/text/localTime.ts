// Times on the clock of this browser's time zone, written as a datetime-local field writes them.

const minute = 60_000;
const day = 24 * 60 * minute;

/** What the clock shows at a moment: "2027-03-14T09:30". */
export function clockAt(moment: number): string {
  return new Date(moment - behindUtc(moment)).toISOString().slice(0, 16);
}

/**
 * The moments at which the clock shows this, the earlier first. There is none in the hour that daylight
 * saving skips, and there are two in the hour that it repeats. Date would silently pick one for both.
 */
export function momentsAt(clock: string): number[] {
  const asUtc = Date.parse(`${clock}Z`);
  if (Number.isNaN(asUtc)) return [];
  const candidates = new Set([asUtc + behindUtc(asUtc - day), asUtc + behindUtc(asUtc + day)]);
  return [...candidates].filter((moment) => moment - behindUtc(moment) === asUtc);
}

/** "Sun, Mar 14, 2027, 9:30 AM EDT". */
export function zonedTime(moment: number | string): string {
  return new Date(moment).toLocaleString(undefined, {
    weekday: "short",
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}

export function timeZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
}

/** Why a chirp can't be scheduled for this time on the clock. `moment` is the one chosen, if any. */
export function scheduleError(clock: string, moment: number | undefined, now: number): string | undefined {
  if (!clock) return "Enter a date and a time.";
  // The field takes years of up to six digits, which sort wrongly and which Date can't read.
  if (!/^\d{4}-/.test(clock) || (moment ?? 0) > now + 365 * day) return "Choose a time within a year.";
  if (moment !== undefined) return moment > now ? undefined : "That time has passed.";
  return momentsAt(clock).length > 0
    ? "The clocks go back then, so that time comes twice. Choose one."
    : "The clocks go forward then, so that time doesn’t exist. Choose another.";
}

/** The first full hour on the clock that is at least half an hour away. */
export function suggestedTime(now: number): number {
  const later = now + 90 * minute;
  return later - ((later - behindUtc(later)) % (60 * minute));
}

function behindUtc(moment: number): number {
  return new Date(moment).getTimezoneOffset() * minute;
}
