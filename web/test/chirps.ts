import type { ChirpRef, ServedChirp } from "../src/api/types.ts";

/** A chirp posted `second` seconds into 2026, with that number as its message. */
export function chirpAt(second: number, userId = "wren"): ServedChirp {
  const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
  return { userId, uuid: `uuid-${second}`, message: String(second), timestamp, likes: 0 };
}

/** Chirps from `newest` down to `oldest`, a second apart. */
export function chirpsFrom(newest: number, oldest: number): ServedChirp[] {
  return Array.from({ length: newest - oldest + 1 }, (_, i) => chirpAt(newest - i));
}

export function seconds(chirps: readonly ChirpRef[] = []): number[] {
  return chirps.map((chirp) => Number(chirp.uuid.slice("uuid-".length)));
}
