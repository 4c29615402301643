// Each draft has a key of its own in the storage. A tab that has none takes up the newest, which
// another tab may still be showing. Whatever that tab then does, neither loses its text.

import { signal } from "@preact/signals";
import type { ChirpId } from "../api/types.ts";
import { chirpKey, idOf } from "../feed/order.ts";
import { keys, onWrite, read, thisTab, write } from "../lib/storage.ts";
import { uuid } from "../lib/uuid.ts";
import type { Attachment } from "../pictures/uploads.ts";
import { draftPrefix, me } from "./session.ts";

interface Contents {
  text: string;
  pictures: readonly Attachment[];
}

interface Saved extends Partial<Contents> {
  time?: number;
  /** The key of the chirp that it answers. */
  topic?: string;
}

const blank: Contents = { text: "", pictures: [] };
const prefix = draftPrefix(me);
const drafts = new Map<string, Draft>();

/** The draft that the composer's dialog is open for. */
export const composing = signal<Draft | undefined>(undefined);

/** The new chirp being written, or the reply to a chirp. The composers in the page and in the dialog share it. */
export function draftOf(replyTo?: ChirpId): Draft {
  const topic = replyTo ? chirpKey(replyTo) : "";
  const draft = drafts.get(topic) ?? new Draft(topic, replyTo && idOf(replyTo));
  drafts.set(topic, draft);
  return draft;
}

export class Draft {
  readonly contents = signal(blank);

  private key = prefix + uuid();

  /** The longest text that another tab has had under this tab's key, since this one last wrote. */
  private longest = "";

  constructor(
    private readonly topic: string,
    readonly replyTo?: ChirpId,
  ) {
    this.takeUp();
    onWrite<Saved>((key, saved) => key === this.key && this.hear(saved));
  }

  edit(change: Partial<Contents>): void {
    const contents = { ...this.contents.peek(), ...change };
    this.contents.value = contents;
    this.longest = "";
    write(this.key, { ...contents, time: Date.now(), topic: this.topic } satisfies Saved);
    this.claim(this.key);
  }

  /** For a draft that has been posted. It goes from every tab that shows it. */
  end(): void {
    write(this.key, undefined);
    this.start("");
  }

  private hear(saved?: Saved): void {
    const { text, pictures } = this.contents.peek();
    if (text.length > this.longest.length) this.longest = text;
    const { longest } = this;
    const goesOn = saved?.text?.startsWith(longest.slice(0, Math.ceil(longest.length / 2)));
    if (!saved) this.start("");
    else if (goesOn && (longest || pictures.length > 0)) this.show(saved);
    else this.start(longest); // The other tab is writing over this text, so it needs a key of its own.
  }

  private start(text: string): void {
    this.key = prefix + uuid();
    this.contents.value = blank;
    this.longest = "";
    this.claim(undefined);
    if (text) this.edit({ text });
  }

  private takeUp(): void {
    const saved = savedDrafts().filter(({ topic = "" }) => topic === this.topic);
    const taken = saved.find(({ key }) => key === claims()[this.topic]) ?? saved[0];
    if (taken) {
      this.key = taken.key;
      this.show(taken);
      this.claim(taken.key);
    } else if (!this.replyTo) {
      // The first release kept one draft for all tabs.
      this.start(read<string>("draft") ?? "");
      write("draft", undefined);
    }
  }

  private show({ text = "", pictures = [] }: Saved): void {
    this.contents.value = { text, pictures };
  }

  private claim(key?: string): void {
    write("draft", { ...claims(), [this.topic]: key }, thisTab);
  }
}

/** By topic, the keys of this tab's drafts. */
function claims(): Record<string, string> {
  const stored = read<Record<string, string> | string>("draft", thisTab) ?? {};
  return typeof stored === "string" ? { "": stored } : stored;
}

/** Newest first. The empty ones are removed. */
function savedDrafts(): (Saved & { key: string })[] {
  const all = keys().flatMap((key) => (key.startsWith(prefix) ? { key, ...read<Saved>(key) } : []));
  const isEmpty = ({ text, pictures }: Saved) => !text && !pictures?.length;
  for (const { key } of all.filter(isEmpty)) write(key, undefined);
  return all.filter((saved) => !isEmpty(saved)).sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
}
