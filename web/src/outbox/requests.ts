// The requests of all writes but likes, which are in send.ts, and posts, in post.ts.

import { api } from "../api/paths.ts";
import { asProblem } from "../api/problem.ts";
import { send, type WriteResult } from "../api/request.ts";
import type { ChirpId } from "../api/types.ts";
import { sendSchedule } from "../state/scheduled.ts";
import { me } from "../state/session.ts";
import { sendPost } from "./post.ts";
import { type Like, screenOf, type Write } from "./write.ts";

export function sendOther(write: Exclude<Write, Like>, key: string): Promise<WriteResult> {
  switch (write.kind) {
    case "post":
      return sendPost(write, key);
    case "delete":
      return sendDelete(write.chirp, key);
    case "repost":
      return send("PUT", api.repost(write.chirp, me), { key });
    case "unrepost":
      return send("DELETE", api.repost(write.chirp, me), { key });
    case "schedule":
    case "unschedule":
      return sendSchedule(write, key);
    case "follow":
      return send("PUT", api.friend(me, write.friendId), { key });
    case "unfollow":
      return send("DELETE", api.friend(me, write.friendId), { key });
    default: {
      const [screen, on] = screenOf(write.kind);
      return send(on ? "PUT" : "DELETE", api.screen(me, screen, write.otherId), { key });
    }
  }
}

async function sendDelete(chirp: ChirpId, key: string): Promise<WriteResult> {
  try {
    return await send("DELETE", api.chirp(chirp), { key });
  } catch (error) {
    // Deleted from somewhere else: the user has what they asked for.
    if (asProblem(error).code === "not_found") return { body: undefined };
    throw error;
  }
}
