// Lists that come from the search service, which may be behind and knows nothing of likes.

import { batch } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { api } from "../api/paths.ts";
import { asProblem } from "../api/problem.ts";
import { getPage } from "../api/request.ts";
import type { ChirpId, ChirpRef, FoundPerson, ServedChirp } from "../api/types.ts";
import { chirpKey, newestFirst } from "../feed/order.ts";
import { useLoad } from "../hooks.ts";
import { Job } from "../lib/job.ts";
import { compareText, type Page, PagedList } from "../lib/pagedList.ts";
import { wasDeleted } from "../store/chirps.ts";
import { putName } from "../store/people.ts";
import { parseUserId } from "../text/userId.ts";
import { loadChirp, takeChirps } from "./chirps.ts";

const whileBehind = 2000;

export interface Results<T> {
  list: PagedList<T>;
  job: Job;
  /** The index hasn't caught up, so the list may lack some. It is read again until it has. */
  behind: boolean;
}

/** These hooks are for one query: give the component the query as its key. */
export function useFoundChirps(query: string): Results<ChirpRef> {
  const load = () => {
    uncounted.clear();
    return getPage(api.searchChirps(query), takeFoundChirps);
  };
  return useResults(newestFirst, load, wasDeleted);
}

export function useFoundPeople(query: string): Results<string> {
  const exact = parseUserId(query);
  const order = (a: string, b: string) => Number(b === exact) - Number(a === exact) || compareText(a, b);
  return useResults(order, () => getPage(api.searchPeople(query), takeFoundPeople));
}

/** An index takes seconds to notice that it is behind. A result that is `outdated` shows it sooner. */
function useResults<T>(
  order: (a: T, b: T) => number,
  load: () => Promise<Page<T>>,
  outdated: (item: T) => boolean = () => false,
): Results<T> {
  const list = useMemo(() => new PagedList(order), []);
  const [behind, setBehind] = useState(false);
  const job: Job = useLoad(async () => {
    const first = await load();
    const page = await list.deepen(first);
    const lags = first.stale || page.items.some(outdated);
    list.replace(page);
    setBehind(lags);
    if (lags) job.runIn(whileBehind);
  }, [list.items.value?.some(outdated) ?? false]);
  return { list, job, behind };
}

function takeFoundPeople(people: FoundPerson[]): string[] {
  batch(() => {
    for (const { userId, name } of people) putName(userId, name);
  });
  return people.map(({ userId }) => userId);
}

function takeFoundChirps(found: ServedChirp[]): ChirpRef[] {
  const chirps = takeChirps(found);
  for (const chirp of chirps) if (!wasDeleted(chirp)) uncounted.set(chirpKey(chirp), chirp);
  count.run();
  return chirps;
}

const uncounted = new Map<string, ChirpId>();

/** Asks the chirp service for likes one chirp at a time, so that a hang ties up one connection. */
const count = new Job(async () => {
  for (const [key, chirp] of uncounted) {
    try {
      await loadChirp(chirp);
    } catch (error) {
      if (asProblem(error).transient) throw error;
    }
    uncounted.delete(key);
  }
});
