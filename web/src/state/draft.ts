// Each draft has a key of its own in the storage. A tab that has none takes up the newest, which
// another tab may still be showing. Whatever that tab then does, neither loses its text.

import { signal } from "@preact/signals";
import { keys, onWrite, read, thisTab, write } from "../lib/storage.ts";
import { uuid } from "../lib/uuid.ts";
import { draftPrefix, me } from "./session.ts";

interface Saved {
  text: string;
  time: number;
}

const prefix = draftPrefix(me);
let key = prefix + uuid();

/** The longest text that another tab has had under this tab's key, since this one last wrote. */
let longest = "";

/** The chirp being written, shared by the composer in the feed and the one in the dialog. */
export const draft = signal("");

/** Whether the composer's dialog is open. */
export const composing = signal(false);

export function editDraft(text: string): void {
  draft.value = text;
  longest = "";
  write(key, { text, time: Date.now() } satisfies Saved);
  write("draft", key, thisTab);
}

/** For a draft that has been posted. It goes from every tab that shows it. */
export function endDraft(): void {
  write(key, undefined);
  startDraft("");
}

export function keepDraft(): void {
  takeUpDraft();
  onWrite<Saved>((written, saved) => {
    if (written !== key) return;
    if (draft.peek().length > longest.length) longest = draft.peek();
    if (!saved) startDraft("");
    else if (longest && saved.text.startsWith(longest.slice(0, Math.ceil(longest.length / 2))))
      draft.value = saved.text;
    else startDraft(longest); // The other tab is writing over this text, so it needs a key of its own.
  });
}

function startDraft(text: string): void {
  key = prefix + uuid();
  draft.value = "";
  longest = "";
  write("draft", undefined, thisTab);
  if (text) editDraft(text);
}

function takeUpDraft(): void {
  const all = keys().flatMap((name) => (name.startsWith(prefix) ? { name, ...read<Saved>(name) } : []));
  for (const { name, text } of all) if (!text) write(name, undefined);
  const drafts = all.filter(({ text }) => text).sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  const own = read<string>("draft", thisTab);
  const taken = drafts.find(({ name }) => name === own) ?? drafts[0];
  if (taken?.text) {
    key = taken.name;
    draft.value = taken.text;
    write("draft", key, thisTab);
  } else {
    // The first release kept one draft for all tabs.
    startDraft(read<string>("draft") ?? "");
    write("draft", undefined);
  }
}
