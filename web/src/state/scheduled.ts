// The user's chirps that wait for their time.

import { signal } from "@preact/signals";
import { api } from "../api/paths.ts";
import { asProblem, Problem } from "../api/problem.ts";
import { getPage, send, type WriteResult } from "../api/request.ts";
import type { ChirpId } from "../api/types.ts";
import { read, write } from "../lib/storage.ts";
import { me } from "./session.ts";

export interface ScheduledChirp {
  uuid: string;
  message: string;
  at: string;
  /** Its time passed while the account wasn't active, so it waits for another. */
  missed?: boolean;
}

/** What the outbox holds. Scheduling a chirp again changes it. */
export interface ScheduleWrite {
  kind: "schedule" | "unschedule";
  chirp: ChirpId;
  message: string;
  at: string;
}

/** As the server last had them. They are kept, so that one can be changed or cancelled during an outage. */
export const scheduled = signal(read<ScheduledChirp[]>("scheduled"));

/** Counts the writes that have landed, in any tab. */
export const scheduleChanges = signal(0);

/** What the dialog is open for: the draft, or a chirp to change. */
export const scheduling = signal<"draft" | ScheduledChirp | undefined>(undefined);

export async function loadScheduled(): Promise<void> {
  const before = scheduleChanges.peek();
  let page = await getPage<ScheduledChirp>(api.scheduled(me));
  const list = [...page.items];
  while (page.more) {
    page = await page.more();
    list.push(...page.items);
  }
  // A list that was asked for before a write landed would take that write back.
  if (before === scheduleChanges.peek()) putScheduled(list);
}

export function withWrite(
  list: ScheduledChirp[],
  { kind, chirp, message, at }: ScheduleWrite,
): ScheduledChirp[] {
  const others = list.filter(({ uuid }) => uuid !== chirp.uuid);
  if (kind === "unschedule") return others;
  return [...others, { uuid: chirp.uuid, message, at }].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export async function sendSchedule(
  { kind, chirp, message, at }: ScheduleWrite,
  key: string,
): Promise<WriteResult> {
  const path = api.scheduledChirp(chirp);
  try {
    if (kind === "schedule") return await send("PUT", path, { key, body: { message, at } });
    return await send("DELETE", path, { key });
  } catch (error) {
    const { status, code } = asProblem(error);
    if (code === "chirp_exists") throw new Problem(status, code, "too late: it had already been posted");
    // Cancelled from somewhere else: the user has what they asked for.
    if (code === "not_found" && kind === "unschedule") return { body: undefined };
    throw error;
  }
}

export function scheduleLanded(landed: ScheduleWrite): void {
  putScheduled(withWrite(scheduled.peek() ?? [], landed));
  scheduleChanges.value++;
}

function putScheduled(list: ScheduledChirp[]): void {
  scheduled.value = list;
  write("scheduled", list);
}
