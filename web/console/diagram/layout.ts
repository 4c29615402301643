// The diagram is a transit map: the gateway on top, a column for each service, and below them a line
// for each log. So it has room for any service that joins, and needs no layout engine.
//
// On a narrow screen the map is turned, by swapping x and y. Paths are always given unturned.
//
// Its unit is a sixteenth of a rem, which is a pixel unless the reader has chosen larger text.

import { type Call, calls, logs, streams } from "../system.ts";
import type { State } from "../types.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const barHeight = 42;
const gap = 10;
const bend = 9;
const leastCard = 112;
const turnBelow = 600;

export class Layout {
  readonly turned: boolean;
  readonly width: number;
  readonly height: number;
  /** Where the wires of the streams meet the cards. */
  readonly cardBottom: number;

  private readonly columns: string[];
  private readonly logs: string[];
  private readonly calls: Call[];
  private readonly wires = new Map<string, string[]>();
  private readonly start: number;
  private readonly end: number;
  private readonly cardTop: number;
  private readonly cardWidth: number;

  constructor(now: State, room: number) {
    this.logs = logs(now);
    const all = streams(now);
    for (const { name } of now.services) {
      const reads = (log: string) => all.some((stream) => stream.reader === name && stream.log === log);
      this.wires.set(
        name,
        this.logs.filter((log) => log === name || reads(log)),
      );
    }
    // Those with no wires go last, which leaves room below them for the logs' names.
    const bare = (name: string) => Number(!this.wires.get(name)?.length);
    this.columns = [...this.wires.keys()].sort((a, b) => bare(a) - bare(b));
    this.calls = calls(now).sort((a, b) => Math.abs(this.reach(a)) - Math.abs(this.reach(b)));

    const count = this.columns.length + (this.columns.some(bare) ? 0 : 1);
    this.turned = room < turnBelow;
    this.cardWidth = this.turned ? 116 : Math.max(leastCard, (room + gap) / count - gap);
    this.cardTop = this.turned ? 44 : 120;
    this.cardBottom =
      this.cardTop + (this.turned ? Math.max(leastCard, room - 120 - 18 * this.logs.length) : 118);
    this.start = this.turned ? barHeight + gap : 0;
    this.end = this.start + count * (this.cardWidth + gap) - gap;
    const across = this.lane(this.logs.at(-1) ?? "") + (this.turned ? 10 : 14);
    this.width = this.turned ? Math.max(room, across) : this.end;
    this.height = (this.turned ? this.end : across) + (now.database.instances.length ? barHeight + 10 : 0);
  }

  get gateway(): Box {
    return { x: 0, y: 0, width: this.width, height: barHeight };
  }

  get database(): Box {
    return { ...this.gateway, y: this.height - barHeight };
  }

  card(service: string): Box {
    return this.box(this.left(service), this.cardTop, this.cardWidth, this.cardBottom - this.cardTop);
  }

  laneName(log: string): Box {
    const [length, breadth] = [Math.min(this.cardWidth, 140), this.turned ? 17 : 23];
    return this.box(this.end - length, this.lane(log) - breadth / 2, length, breadth);
  }

  lane(log: string): number {
    return (
      this.cardBottom + (this.turned ? 84 + 18 * this.logs.indexOf(log) : 78 + 27 * this.logs.indexOf(log))
    );
  }

  /** Where a log's wire meets a service's card. */
  socket(service: string, log: string): number {
    const wires = this.wires.get(service) ?? [];
    const step = Math.min(36, this.cardWidth / wires.length);
    return Math.round(this.middle(service) + (wires.indexOf(log) - (wires.length - 1) / 2) * step);
  }

  /** The whole length of a log. */
  track(log: string): string {
    return `M${this.start + 10} ${this.lane(log)}H${this.end - 10}`;
  }

  /** From the gateway to a service. */
  request(service: string): string {
    const x = this.middle(service);
    return `${this.turned ? `M${barHeight} 8H${x - bend}q${bend} 0 ${bend} ${bend}` : `M${x} ${barHeight}`}V${this.cardTop}`;
  }

  /** From a service down into its own log. */
  append(log: string): string {
    return `M${this.socket(log, log)} ${this.cardBottom}V${this.lane(log)}`;
  }

  /** From where events enter a log, along it, and up to `short` below a reader. */
  read(log: string, reader: string, short = 3): string {
    const [from, to, y] = [this.socket(log, log), this.socket(reader, log), this.lane(log)];
    const turn = Math.sign(to - from) * bend;
    return `M${from} ${y}H${to - turn}q${turn} 0 ${turn} ${-bend}V${this.cardBottom + short}`;
  }

  /** An arc over the cards, from a caller to the service that it calls. Each has a height of its own. */
  call(call: Call): string {
    const level = this.calls.findIndex(({ key }) => key === call.key) / Math.max(3, this.calls.length - 1);
    const way = Math.sign(this.reach(call));
    const inward = way * (this.cardWidth / 2 - 16) * (1 - 0.75 * level);
    const [a, b, turn] = [this.middle(call.from) + inward, this.middle(call.to) - inward, way * bend];
    const top = this.cardTop - (this.turned ? 16 + 18 * level : 22 + 42 * level);
    return `M${a} ${this.cardTop}V${top + bend}q0 ${-bend} ${turn} ${-bend}H${b - turn}q${turn} 0 ${turn} ${bend}V${this.cardTop - 3}`;
  }

  box(x: number, y: number, width: number, height: number): Box {
    return this.turned ? { x: y, y: x, width: height, height: width } : { x, y, width, height };
  }

  private reach({ from, to }: Call): number {
    return this.columns.indexOf(to) - this.columns.indexOf(from);
  }

  private left(service: string): number {
    return this.start + this.columns.indexOf(service) * (this.cardWidth + gap);
  }

  private middle(service: string): number {
    return Math.round(this.left(service) + this.cardWidth / 2);
  }
}

export function placed({ x, y, width, height }: Box): Record<string, string> {
  return { left: rem(x), top: rem(y), width: rem(width), height: rem(height) };
}

export function rem(units: number): string {
  return `${units / 16}rem`;
}

export function unitsIn(pixels: number): number {
  return Math.floor((16 * pixels) / Number.parseFloat(getComputedStyle(document.documentElement).fontSize));
}
