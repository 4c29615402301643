import { me } from "../state/session.ts";
import { api } from "./paths.ts";
import { problemFrom, unreachable } from "./problem.ts";
import { heed } from "./request.ts";
import type { Upload } from "./types.ts";

/** An upload may be as slow as it likes, so long as it moves. Then it may have to queue for a decoder. */
const patience = { toMove: 45_000, toAnswer: 200_000 };

/** Sends a picture to the media service. This takes XMLHttpRequest, as fetch reports no progress. */
export function upload(file: Blob, key: string, onProgress?: (share: number) => void): Promise<Upload> {
  return new Promise((resolve, reject) => {
    const [request, sentAt] = [new XMLHttpRequest(), Date.now()];
    let stall: ReturnType<typeof setTimeout> | undefined;
    const moved = (share: number) => {
      clearTimeout(stall);
      stall = setTimeout(() => request.abort(), share < 1 ? patience.toMove : patience.toAnswer);
      onProgress?.(share);
    };

    request.upload.onprogress = ({ loaded, total }) => moved(loaded / total);
    request.onloadend = () => {
      clearTimeout(stall);
      const { status, response } = request;
      if (response?.ticket) return resolve(response);
      const headers = { "Retry-After": request.getResponseHeader("Retry-After") ?? "" };
      const problem =
        status < 400
          ? unreachable()
          : problemFrom(new Response(null, { status, headers }), JSON.stringify(response));
      reject(heed(problem, sentAt));
    };
    request.open("POST", api.media(me));
    request.responseType = "json";
    request.setRequestHeader("Idempotency-Key", key);
    request.send(file);
    moved(0);
  });
}
