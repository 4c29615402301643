/** Milliseconds to wait after that many failures in a row: from 250 to 5,000, give or take 20%. */
export function backoff(failures: number): number {
  return Math.min(250 * 2 ** (failures - 1), 5000) * (0.8 + 0.4 * Math.random());
}
