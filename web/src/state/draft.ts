import { signal } from "@preact/signals";
import { keep, read } from "../lib/storage.ts";

/** The chirp being written, shared by the composer in the feed and the one in the dialog. */
export const draft = signal(read<string>("draft") ?? "");

/** Whether the composer's dialog is open. */
export const composing = signal(false);

export function keepDraft(): void {
  keep("draft", () => draft.value || undefined);
}
