import { batch, computed, effect, signal } from "@preact/signals";
import { Job } from "../src/lib/job.ts";
import { call, command, operator } from "./api.ts";
import { token } from "./session.ts";
import type { Counts, Sample, Settings, State } from "./types.ts";

export const maxSamples = 120;

export const state = signal<State | undefined>(undefined);
export const samples = signal<Sample[]>([]);
export const latest = computed(() => samples.value.at(-1));

/** The console answers when it has a new sample, so asking again at once keeps its pace. */
export const polling: Job = new Job(async () => {
  if (!token.value) return;
  const hidden = document.hidden ? "&hidden" : "";
  const news = await call<State>("GET", `/api/console/state?after=${latest.value?.time ?? 0}${hidden}`);
  batch(() => {
    state.value = news;
    samples.value = [...samples.value, ...news.samples].slice(-maxSamples);
  });
  polling.run();
});

export function startPolling(): void {
  effect(() => {
    if (token.value) polling.run();
    else state.value = undefined;
  });
}

export type Measure = { [K in keyof Sample]: Sample[K] extends Counts ? K : never }[keyof Sample];

/** Rates are over a few seconds, since the probes come in bursts. */
export const smoothing = 3;

export function rate(measure: Measure, name: string, over = samples.value.slice(-smoothing)): number {
  const seconds = sum(over.map((sample) => sample.seconds));
  return seconds && sum(over.map((sample) => sample[measure][name] ?? 0)) / seconds;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

export async function setSetting(key: string, value: string): Promise<void> {
  const settings = await command<Settings>("PUT", operator`settings/${key}`, { value });
  if (settings && state.value) state.value = { ...state.value, settings };
}

export async function setTraffic(on: boolean): Promise<void> {
  if (state.value) state.value = { ...state.value, traffic: on };
  await command("PUT", "/api/console/traffic", { on });
}
