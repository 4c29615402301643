const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });
const and = new Intl.ListFormat("en-GB");
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** "0.3", "12", "345", "1.2K". */
export function amount(value: number): string {
  if (value >= 999.5) return short.format(value);
  return String(value < 9.95 ? Math.round(value * 10) / 10 : Math.round(value));
}

export function duration(millis: number): string {
  return millis < 999.5 ? `${amount(millis)} ms` : `${amount(millis / 1000)} s`;
}

export function list(names: string[]): string {
  return and.format(names);
}

export function timeOfDay(time: string | number): string {
  return clock.format(new Date(time));
}

/** For what may be long ago. Today's date is left out. */
export function dayAndTime(time: string): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? timeOfDay(time)
    : `${timeOfDay(time)} on ${calendar.format(date)}`;
}

export function capital(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}
