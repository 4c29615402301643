import { limits } from "../text/message.ts";

/** How many characters a chirp has to spare, with a ring that fills up. */
export function Counter({ id, left }: { id: string; left: number }) {
  const level = left < 0 ? "over" : left <= 20 ? "near" : "";
  return (
    <span id={id} class={`counter ${level}`}>
      <span class="left">{left}</span>
      <span class="visually-hidden"> characters left</span>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="10" />
        <circle
          cx="12"
          cy="12"
          r="10"
          pathLength={limits.message}
          stroke-dasharray={`${limits.message - left} 999`}
        />
      </svg>
    </span>
  );
}
