// What the page keeps between visits. Storage may be full or forbidden, so losing it is never an error.

import { effect } from "@preact/signals";

const prefix = "chirper.v1.";
let sealed = false;

export function read<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(prefix + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores the value, or removes the key if there is none. Reports whether that worked. */
export function write(key: string, value: unknown): boolean {
  if (sealed) return false;
  try {
    if (value === undefined) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keys(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(prefix) ? key.slice(prefix.length) : [],
    );
  } catch {
    return [];
  }
}

/** Stores what `value` returns whenever a signal that it reads has changed. */
export function keep(key: string, value: () => unknown): void {
  let unsaved: (() => void) | undefined;
  const save = () => {
    unsaved?.();
    unsaved = undefined;
  };
  effect(() => {
    const latest = value();
    if (!unsaved) setTimeout(save, 300);
    unsaved = () => write(key, latest);
  });
  addEventListener("pagehide", save);
}

/** Ends all writing, so that a page on its way out can't put back what signing out removed. */
export function seal(): void {
  sealed = true;
}
