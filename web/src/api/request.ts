import type { Page } from "../lib/pagedList.ts";
import { read, write } from "../lib/storage.ts";
import { doubt } from "../state/doubts.ts";
import { checkHealth } from "../state/health.ts";
import { expireSession, racedChange } from "../state/session.ts";
import { afterHeader, type Offsets, withPosition } from "./offsets.ts";
import { Problem, problemFrom, unreachable } from "./problem.ts";

/** Longer than the gateway's own deadline, so that its response arrives if it can. */
const timeout = 20_000;

/** What a write answered. `position` is its Chirper-Offset. */
export interface WriteResult<T = unknown> {
  body: T;
  position?: string;
}

interface Answer<T> {
  body: T;
  headers: Headers;
  stale: boolean;
}

export interface WriteOptions {
  /** The Idempotency-Key: the same on every try of one write. */
  key?: string;
  body?: unknown;
  headers?: Record<string, string>;
}

export async function get<T>(path: string): Promise<T> {
  return (await getAfterWrites<T>(path)).body;
}

/** Unless it is stale, the answer includes all that the logs had when it was asked for. */
export function getCurrent(path: string): Promise<Answer<unknown>> {
  return exchange(path, { headers: readHeaders("head") });
}

/** Reads one page of a list. `take` turns its items, and those of all later pages, into what the list holds. */
export async function getPage<T, Held = T>(path: string, take?: (items: T[]) => Held[]): Promise<Page<Held>> {
  const { body, headers, stale } = await getAfterWrites<unknown[]>(path);
  const next = headers.get("Link")?.match(/<([^>]*)>;\s*rel="next"/)?.[1];
  return {
    items: take ? take(body as T[]) : (body as Held[]),
    more: next ? () => getPage(next, take) : undefined,
    stale,
  };
}

export async function send<T>(
  method: string,
  path: string,
  options: WriteOptions = {},
): Promise<WriteResult<T>> {
  const headers = { ...options.headers };
  if (options.key) headers["Idempotency-Key"] = options.key;
  if (options.body) headers["Content-Type"] = "application/json";
  const response = await exchange<T>(path, { method, headers, body: JSON.stringify(options.body) });
  const position = response.headers.get("Chirper-Offset") ?? undefined;
  if (position) readAfter(position);
  return { body: response.body, position };
}

/** Makes the next reads wait for this position, in every tab and across a reload. */
export function readAfter(position: string): void {
  write("offsets", withPosition(read<Offsets>("offsets") ?? {}, position, Date.now()));
}

export function forgetOffsets(): void {
  write("offsets", undefined);
}

async function getAfterWrites<T>(path: string): Promise<Answer<T>> {
  const answer = await exchange<T>(path, { headers: readHeaders() });
  // The page may be waiting for a write that was lost, or the service may still have what was lost.
  if (answer.stale) doubt(`stale ${path.split("?")[0]}`, path, () => "missed");
  return answer;
}

function readHeaders(also?: "head"): Record<string, string> {
  const after = [afterHeader(read<Offsets>("offsets") ?? {}, Date.now()), also].filter(Boolean).join(",");
  return after ? { "Chirper-After": after } : {};
}

export async function exchange<T>(path: string, init: RequestInit): Promise<Answer<T>> {
  const sentAt = Date.now();
  let response: Response;
  let text: string;
  try {
    response = await fetch(path, { ...init, cache: "no-store", signal: AbortSignal.timeout(timeout) });
    text = await response.text();
    // A success that isn't JSON comes from something in the way, such as a network's sign-in page.
    if (response.ok) {
      const { headers } = response;
      return { body: text ? JSON.parse(text) : undefined, headers, stale: headers.has("Chirper-Stale") };
    }
  } catch {
    checkHealth();
    throw unreachable();
  }
  throw heed(problemFrom(response, text), sentAt);
}

/** Acts on what a failure says of the session and the services, and returns what to throw. */
export function heed(problem: Problem, sentAt: number): Problem {
  if (problem.code === "unauthorized") {
    if (racedChange(sentAt)) return new Problem(503, "signing_in", "your sign-in is being renewed");
    expireSession(problem.reason);
  }
  if (problem.transient) checkHealth();
  return problem;
}
