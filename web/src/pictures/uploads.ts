// Turning a kept picture into a ticket. The composer starts that as soon as a picture is chosen, and
// the outbox takes over whatever has been done by then.

import { asProblem, Problem } from "../api/problem.ts";
import type { Upload } from "../api/types.ts";
import { upload } from "../api/upload.ts";
import { Cache } from "../lib/cache.ts";
import { uuid } from "../lib/uuid.ts";
import { down } from "../state/health.ts";
import { readFile, writeFile } from "./files.ts";

/** A picture in a draft or in the outbox. Its bytes are in files.ts, under `id`. */
export interface Attachment {
  id: string;
  alt: string;
}

/** How much of each picture has been sent, from 0 to 1, while it is on its way. */
export const progress = new Cache<number>(1000);

/** Why the media service will never take a picture. */
export const refusals = new Cache<Problem>(1000);

const running = new Map<string, Promise<Upload>>();

export async function fileOf(id: string): Promise<Blob> {
  const bytes = await readFile<ArrayBuffer>(id);
  if (!bytes) throw new Problem(0, "picture_lost", "this browser no longer has the picture: choose it again");
  return new Blob([bytes]);
}

/** Uploads a picture unless that is done. Pass an upload that has `expired` to get another in its place. */
export function uploadOnce(id: string, expired?: Upload): Promise<Upload> {
  const task = running.get(id) ?? findOrUpload(id, expired).finally(() => running.delete(id));
  running.set(id, task);
  return task;
}

async function findOrUpload(id: string, expired?: Upload): Promise<Upload> {
  const kept = await readFile<Upload>(`${id}.upload`);
  if (kept && kept.ticket !== expired?.ticket) return kept;
  const refusal = refusals.get(id);
  if (refusal) throw refusal;
  // A try may cost a phone 20 MB, so none is made that is sure to fail.
  if (down.peek().includes("media")) throw new Problem(503, "unavailable", "pictures are unavailable");
  try {
    // Every tab and every try comes to the same Idempotency-Key, so the service stores one copy.
    const done = await sendFile(id, `${id}.${kept?.id ?? "first"}`);
    await writeFile(`${id}.upload`, done);
    return done;
  } catch (error) {
    const problem = asProblem(error);
    if (!problem.transient && problem.code !== "unauthorized") refusals.set(id, problem);
    throw problem;
  } finally {
    progress.delete(id);
  }
}

async function sendFile(id: string, key: string): Promise<Upload> {
  const file = await fileOf(id);
  const send = (key: string) => upload(file, key, (share) => progress.set(id, share));
  // The key is spent if a try arrived unanswered, and its picture has expired since.
  return send(key).catch((error) =>
    asProblem(error).code === "erased" ? send(uuid()) : Promise.reject(error),
  );
}
