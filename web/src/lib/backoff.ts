/** Milliseconds to wait after that many failures in a row: from 250 to `longest`, give or take 20%. */
export function backoff(failures: number, longest = 5000): number {
  return Math.min(250 * 2 ** (failures - 1), longest) * (0.8 + 0.4 * Math.random());
}
