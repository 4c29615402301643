import { amount } from "../format.ts";
import { hue, notableLag, type Stream } from "../system.ts";
import type { Layout } from "./layout.ts";

const mostRows = 8;

/** A pile grows by a row each time that the lag doubles. */
function rows({ lag, stopped }: Stream): number {
  return lag >= (stopped ? 1 : notableLag) ? Math.min(mostRows, Math.ceil(Math.log2(lag + 1))) : 0;
}

/** How far below its card a row is. The count comes before the first. */
function depth(row: number, layout: Layout): number {
  return layout.turned ? 43 + 4 * row : 28 + 5 * row;
}

/** Where the events of a stream end their way: at the pile, if there is one. */
export function pileDepth(stream: Stream, layout: Layout): number | undefined {
  return rows(stream) ? depth(rows(stream), layout) : undefined;
}

export function Pile({ stream, layout }: { stream: Stream; layout: Layout }) {
  if (!rows(stream)) return null;
  const { log, reader, lag } = stream;
  const [x, y] = [layout.socket(reader, log), layout.cardBottom];
  const tag = layout.turned ? layout.box(x - 8.5, y + 10, 17, 31) : layout.box(x - 15.5, y + 9, 31, 17);
  return (
    <g class={`pile ${hue(log)}`} data-pile={`${log}>${reader}`}>
      <rect class="tag" rx="5" {...tag} />
      <text x={tag.x + 15.5} y={tag.y + 12.5}>
        {amount(lag)}
      </text>
      {Array.from({ length: rows(stream) }, (_, row) => (
        <rect key={row} class="brick" rx="1.5" {...layout.box(x - 11, y + depth(row, layout), 22, 3)} />
      ))}
    </g>
  );
}
