import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { asProblem, Problem, problemFrom } from "../src/api/problem.ts";
import { showToast } from "../src/state/toast.ts";
import { signOut, token } from "./session.ts";

/** The console bounds every request itself, so none needs a timeout here. */
export async function call<T>(method: string, path: string, body?: unknown): Promise<T> {
  const sent = token.peek();
  let response: Response;
  let text: string;
  try {
    response = await fetch(path, {
      method,
      headers: { Authorization: `Bearer ${sent}` },
      body: JSON.stringify(body),
      credentials: "omit",
    });
    text = await response.text();
    if (response.ok) return text ? JSON.parse(text) : (undefined as T);
  } catch {
    throw new Problem(503, "unreachable", "the console doesn’t respond");
  }
  const problem = problemFrom(response, text);
  if ([401, 403].includes(problem.status) && token.peek() === sent) signOut(problem.sentence);
  throw problem;
}

/** A path under /api/operator, with each value escaped. */
export function operator(pieces: TemplateStringsArray, ...values: (string | number)[]): string {
  return `/api/operator/${String.raw(pieces, ...values.map((value) => encodeURIComponent(value)))}`;
}

/** The paths of the commands that are under way. */
export const pending = signal<ReadonlySet<string>>(new Set());

/** Sends a command, unless the same is under way. If it fails, a toast says why and the result is undefined. */
export async function command<T>(method: string, path: string, body?: unknown): Promise<T | undefined> {
  if (pending.value.has(path)) return undefined;
  pending.value = new Set([...pending.value, path]);
  try {
    return await call<T>(method, path, body);
  } catch (error) {
    showToast(asProblem(error).sentence);
    return undefined;
  } finally {
    pending.value = new Set([...pending.value].filter((other) => other !== path));
  }
}

export interface Resource<T> {
  value?: T;
  problem?: Problem;
}

/** Reads a path, and again whenever `refresh` changes. The last value stays until there is a newer one. */
export function useResource<T>(path: string, refresh?: unknown): Resource<T> {
  const [resource, setResource] = useState<Resource<T> & { path?: string }>({});
  const [asking] = useState(() => ({ path: "", busy: false }));
  useEffect(() => {
    if (asking.busy && asking.path === path) return;
    Object.assign(asking, { path, busy: true });
    const settle = (news: Resource<T>) => {
      if (asking.path !== path) return;
      asking.busy = false;
      setResource((last) => ({ path, value: last.path === path ? last.value : undefined, ...news }));
    };
    call<T>("GET", path).then(
      (value) => settle({ value }),
      (error) => settle({ problem: asProblem(error) }),
    );
  }, [path, refresh]);
  return resource.path === path ? resource : {};
}
