// What the page does when it finds that a log was restored from a backup. See doubts.ts for how it finds out.

import { batch } from "@preact/signals";
import { forgetOffsets } from "../api/request.ts";
import { trustReloads } from "../feed/feed.ts";
import { askForSnapshot } from "../feed/updates.ts";
import { forgetHistory } from "../store/chirps.ts";
import { onFindings } from "./doubts.ts";
import { resume } from "./health.ts";
import { forgetRead } from "./notifications.ts";

export function watchForRestores(): void {
  onFindings({ missed: readAgain, lost: startAgain });
}

/** Drops all that could outvote a read. The outbox and the draft are the user's, and stay. */
function startAgain(): void {
  batch(() => {
    forgetOffsets();
    trustReloads();
    forgetHistory();
    forgetRead();
  });
  readAgain();
}

export function readAgain(): void {
  askForSnapshot();
  resume();
}
