import { useState } from "preact/hooks";
import { Named } from "../controls.tsx";
import { amount, duration, timeOfDay } from "../format.ts";
import { maxSamples, rate, samples, smoothing, sum } from "../live.ts";
import { hue } from "../system.ts";
import type { Sample, State } from "../types.ts";

interface Kind {
  title: string;
  /** The least top of the scale, so that noise stays flat. */
  floor: number;
  /** A service's value, from the last few samples up to some moment. */
  value(service: string, recent: Sample[]): number;
  /** Whether the services add up, and are drawn stacked. Otherwise the worst one counts. */
  stacked?: boolean;
  format(value: number): string;
}

const worst = (values: number[]) => Math.max(0, ...values);
const perSecond = (value: number) => `${amount(value)}/s`;

const kinds: Kind[] = [
  {
    title: "Requests",
    floor: 5,
    stacked: true,
    format: perSecond,
    value: (s, recent) => rate("requests", s, recent),
  },
  {
    title: "Errors",
    floor: 2,
    stacked: true,
    format: perSecond,
    value: (s, recent) => rate("errors", s, recent),
  },
  {
    title: "Latency, p95",
    floor: 50,
    format: duration,
    value: (s, recent) => worst(recent.map((sample) => sample.millis[s] ?? 0)),
  },
  {
    title: "Lag, in events",
    floor: 20,
    format: amount,
    value: (s, recent) =>
      worst(
        Object.entries(recent.at(-1)?.lag ?? {}).map(([name, lag]) => (name.startsWith(`${s}/`) ? lag : 0)),
      ),
  },
];

export function Charts({ now }: { now: State }) {
  const [pointed, point] = useState<number>();
  const services = now.services.map(({ name }) => name);
  return (
    <section class="charts" aria-label="Charts, in the colours of the services">
      {kinds.map((kind) => (
        <Chart key={kind.title} kind={kind} services={services} pointed={pointed} onPoint={point} />
      ))}
    </section>
  );
}

interface ChartProps {
  kind: Kind;
  services: string[];
  /** How far along the pointer is, from 0 to 1, in any of the charts. */
  pointed?: number;
  onPoint(share?: number): void;
}

function Chart({ kind, services, pointed, onPoint }: ChartProps) {
  const end = samples.value.at(-1)?.time ?? 0;
  const all = samples.value.filter(({ time, seconds }) => seconds > 0 && end - time <= maxSamples * 1000);
  const span = Math.max(30_000, end - (all[0]?.time ?? end));
  const xs = all.map(({ time }) => 100 - (100 * (end - time)) / span);
  const lines = services.map((name) => ({
    name,
    values: all.map((_, i) => kind.value(name, all.slice(Math.max(0, i + 1 - smoothing), i + 1))),
  }));
  const heights = lines.map(({ values }, nth) =>
    values.map((value, i) =>
      kind.stacked ? sum(lines.slice(0, nth + 1).map((line) => line.values[i] ?? 0)) : value,
    ),
  );
  const top = roundUp(Math.max(kind.floor, ...heights.flat()));
  const points = (values: number[] = xs.map(() => 0)) =>
    values.map((value, i) => `${xs[i]?.toFixed(2)} ${(100 - (100 * value) / top).toFixed(1)}`);
  const at =
    pointed === undefined
      ? all.length - 1
      : Math.max(
          0,
          xs.findLastIndex((x) => x <= 100 * pointed),
        );
  const shown = lines.map(({ name, values }) => ({ name, value: values[at] ?? 0 }));
  const [leader] = shown.toSorted((a, b) => b.value - a.value);

  return (
    <figure class="panel chart">
      <figcaption>
        <span class="muted">{kind.title}</span>
        <strong>{kind.format((kind.stacked ? sum : worst)(shown.map(({ value }) => value)))}</strong>
      </figcaption>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        aria-hidden="true"
        onPointerMove={(event) => {
          const box = event.currentTarget.getBoundingClientRect();
          onPoint((event.clientX - box.x) / box.width);
        }}
        onPointerLeave={() => onPoint()}
      >
        <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
        {lines.map(
          ({ name, values }, nth) =>
            values.some(Boolean) && (
              <path
                key={name}
                class={`${kind.stacked ? "band" : "line"} ${hue(name)}`}
                d={`M${[...points(heights[nth]), ...(kind.stacked ? points(heights[nth - 1]).reverse() : [])].join("L")}`}
              />
            ),
        )}
        {pointed !== undefined && <path class="cursor" d={`M${xs[at] ?? 100} 0V100`} />}
      </svg>
      <span class="scale" aria-hidden="true">
        {kind.format(top)}
      </span>
      <p class="foot">
        <span>
          {pointed === undefined ? `last ${Math.round(span / 1000)} s` : timeOfDay(all[at]?.time ?? end)}
        </span>
        {leader && leader.value > 0 && <Named name={leader.name}>most: {leader.name}</Named>}
      </p>
    </figure>
  );
}

/** The next of 1, 2, 5, 10, 20, … */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}
