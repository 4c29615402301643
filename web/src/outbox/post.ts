// A post as a request. Its pictures go first, to the media service, and the chirp carries their tickets.

import { api } from "../api/paths.ts";
import { asProblem } from "../api/problem.ts";
import { send, type WriteResult } from "../api/request.ts";
import type { Upload } from "../api/types.ts";
import { type Attachment, uploadOnce } from "../pictures/uploads.ts";
import { me } from "../state/session.ts";
import { Held } from "./queue.ts";
import type { Post } from "./write.ts";

/** How long an upload may keep the other chirps waiting. After that it goes on beside them. */
const patience = 2000;

export async function sendPost(
  { chirp, message, replyTo, pictures = [] }: Post,
  key: string,
): Promise<WriteResult> {
  const post = (uploads: Upload[]) => {
    const media = uploads.map(({ ticket }, i) => ({ ticket, alt: pictures[i]?.alt }));
    const body = { uuid: chirp.uuid, message, replyTo, media: media.length > 0 ? media : undefined };
    return send("POST", api.chirps(me), { key, body });
  };
  if (pictures.length === 0) return post([]);

  // The chirp service judges the tickets, as this computer's clock may be wrong.
  const uploads = await uploadAll(pictures);
  try {
    return await post(uploads);
  } catch (error) {
    if (!asProblem(error).code.startsWith("ticket_")) throw error;
  }
  return post(await uploadAll(pictures, uploads));
}

async function uploadAll(pictures: readonly Attachment[], expired: Upload[] = []): Promise<Upload[]> {
  const uploads = Promise.all(pictures.map(({ id }, i) => uploadOnce(id, expired[i])));
  const slow = new Promise<undefined>((resolve) => setTimeout(resolve, patience));
  const done = await Promise.race([uploads, slow]).catch((error) => {
    const { transient, retryAfter } = asProblem(error);
    throw transient ? new Held("its pictures can’t be uploaded yet", retryAfter) : error;
  });
  if (!done) throw new Held("its pictures are still uploading");
  return done;
}
