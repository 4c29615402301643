import { uuid } from "../lib/uuid.ts";
import type { Draft } from "../state/draft.ts";
import { limits } from "../text/message.ts";
import { writeFile } from "./files.ts";

/** Why a file is not worth sending. What is in it is for the media service to judge. */
export function fileError({ name, size }: File): string | undefined {
  return size > limits.pictureBytes ? `${name} is over 20 MB.` : undefined;
}

/** Keeps the files and adds them to a draft. Returns why any was left out. */
export async function attach(draft: Draft, files: readonly File[]): Promise<string | undefined> {
  let error: string | undefined;
  for (const file of files) error = fileError(file) ?? (await attachOne(draft, file)) ?? error;
  return error;
}

export function detach(draft: Draft, id: string): void {
  draft.edit({ pictures: draft.contents.peek().pictures.filter((picture) => picture.id !== id) });
}

async function attachOne(draft: Draft, file: File): Promise<string | undefined> {
  // The bytes, and not the File, which only points to a file that may be moved before it is sent.
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (!bytes) return `${file.name} can’t be read.`;
  const { pictures } = draft.contents.peek();
  if (pictures.length >= limits.pictures) return `A chirp takes up to ${limits.pictures} pictures.`;

  // The draft names the file before it is stored, so no sweep can take it for a stray.
  const id = uuid();
  const stored = writeFile(id, bytes);
  draft.edit({ pictures: [...pictures, { id, alt: "" }] });
  try {
    await stored;
  } catch {
    detach(draft, id);
    return `This browser has no room to keep ${file.name}.`;
  }
}

/** The files of a paste, unless it is text. An office program also offers its text as a picture. */
export function pastedFiles(data: DataTransfer | null): File[] {
  return !data || (data.getData("text/html") && data.getData("text/plain")) ? [] : [...data.files];
}
