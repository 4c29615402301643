// Lists that come from the search service, which may be behind and knows nothing of likes.

import { batch } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { api } from "../api/paths.ts";
import { asProblem } from "../api/problem.ts";
import { get, getPage } from "../api/request.ts";
import type { Chirp, FoundPerson } from "../api/types.ts";
import { chirpKey, newestFirst } from "../feed/order.ts";
import { useLoad } from "../hooks.ts";
import { Job } from "../lib/job.ts";
import { compareText, type Page, PagedList } from "../lib/pagedList.ts";
import { parseUserId } from "../text/userId.ts";
import { learnFrom } from "./chirps.ts";
import { names } from "./people.ts";

const whileBehind = 2000;

export interface Results<T> {
  list: PagedList<T>;
  job: Job;
  /** The index hasn't caught up, so the list may lack some. It is read again until it has. */
  behind: boolean;
}

/** These hooks are for one query: give the component the query as its key. */
export function useFoundChirps(query: string): Results<Chirp> {
  return useResults(newestFirst, () => {
    uncounted.clear();
    return getPage<Chirp>(api.searchChirps(query), (chirps) => {
      learnNames(chirps);
      for (const chirp of chirps) uncounted.set(chirpKey(chirp), chirp);
      count.run();
    });
  });
}

export function useFoundPeople(query: string): Results<FoundPerson> {
  const exact = parseUserId(query);
  const order = (a: FoundPerson, b: FoundPerson) =>
    Number(b.userId === exact) - Number(a.userId === exact) || compareText(a.userId, b.userId);
  return useResults(order, () => getPage<FoundPerson>(api.searchPeople(query), learnNames));
}

function useResults<T>(order: (a: T, b: T) => number, load: () => Promise<Page<T>>): Results<T> {
  const list = useMemo(() => new PagedList(order), []);
  const [behind, setBehind] = useState(false);
  const job: Job = useLoad(async () => {
    const first = await load();
    list.replace(await list.deepen(first));
    setBehind(Boolean(first.stale));
    if (first.stale) job.runIn(whileBehind);
  }, []);
  return { list, job, behind };
}

function learnNames(people: { userId: string; name?: string }[]): void {
  batch(() => {
    for (const { userId, name } of people) if (name) names.set(userId, name);
  });
}

const uncounted = new Map<string, Chirp>();

/** Asks the chirp service for likes one chirp at a time, so that a hang ties up one connection. */
const count = new Job(async () => {
  for (const [key, chirp] of uncounted) {
    try {
      learnFrom([await get<Chirp>(api.chirp(chirp))]);
    } catch (error) {
      if (asProblem(error).transient) throw error;
    }
    uncounted.delete(key);
  }
});
