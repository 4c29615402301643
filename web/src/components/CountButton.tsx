import { outbox } from "../outbox/outbox.ts";
import type { Entry } from "../outbox/write.ts";
import { Icon, type IconName } from "./Icon.tsx";

interface CountButtonProps {
  name: "reply" | "repost" | "like";
  icon: IconName;
  /** What it does, and the count in words. */
  label: string;
  count: number;
  pressed?: boolean;
  /** The last press, while it is in the outbox. */
  wish?: Entry;
  onClick(button: HTMLElement): void;
}

export function CountButton({ name, icon, label, count, pressed, wish, onClick }: CountButtonProps) {
  const waiting = wish && outbox.delay(wish);
  return (
    <button
      type="button"
      class={`action counted ${name}`}
      aria-pressed={pressed}
      aria-label={`${label}${waiting ? ", waiting to send" : ""}`}
      onClick={(event) => onClick(event.currentTarget)}
    >
      <Icon name={icon} />
      <span class="count">{count > 0 && count.toLocaleString()}</span>
      {waiting && <Icon name="clock" />}
    </button>
  );
}
