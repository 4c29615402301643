// What the page keeps between visits. Storage may be full or forbidden, so losing it is never an error.

import { effect } from "@preact/signals";

const prefix = "chirper.v1.";
let sealed = false;

// Functions, because merely naming a storage throws where it is forbidden.
const allTabs = () => localStorage;
export const thisTab = () => sessionStorage;

export function read<T>(key: string, storage = allTabs): T | undefined {
  try {
    return JSON.parse(storage().getItem(prefix + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores the value, or removes the key if there is none. Reports whether that worked. */
export function write(key: string, value: unknown, storage = allTabs): boolean {
  if (sealed) return false;
  try {
    if (value === undefined) storage().removeItem(prefix + key);
    else storage().setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Hears of other tabs' writes, in order. */
export function onWrite<T>(listener: (key: string, value?: T) => void): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(prefix))
      listener(key.slice(prefix.length), newValue ? JSON.parse(newValue) : undefined);
  });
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
