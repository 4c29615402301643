// Reading one's own writes: a write answers with its place in a log, as LOG:PARTITION:OFFSET,
// and a read that sends the place back waits until its service has come that far.

/** After this long a read model has caught up or is stuck, and waiting would only slow every read. */
const usefulFor = 30_000;

/** The highest offset and when it came, by "LOG:PARTITION". */
export type Offsets = Record<string, { offset: number; at: number }>;

export function offsetOf(position: string): number {
  return Number(position.slice(position.lastIndexOf(":") + 1));
}

export function withPosition(offsets: Offsets, position: string, now: number): Offsets {
  const partition = position.slice(0, position.lastIndexOf(":"));
  const offset = offsetOf(position);
  const known = offsets[partition];
  if (known && known.offset > offset && now - known.at < usefulFor) return offsets;
  return { ...offsets, [partition]: { offset, at: now } };
}

/** The value of Chirper-After: empty when there is nothing to wait for. */
export function afterHeader(offsets: Offsets, now: number): string {
  return Object.entries(offsets)
    .filter(([, { at }]) => now - at < usefulFor)
    .map(([partition, { offset }]) => `${partition}:${offset}`)
    .join(",");
}
