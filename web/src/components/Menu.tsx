import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon.tsx";

export interface MenuItem {
  icon: IconName;
  label: string;
  danger?: boolean;
  /** Gets the menu's button, which has the focus by then. */
  onSelect(button: HTMLElement): void;
}

/** A button that opens a short list of actions. The arrow keys move in it, and Escape closes it. */
export function Menu({ label, items }: { label: string; items: readonly MenuItem[] }) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!open) return;
    list.current?.querySelector("button")?.focus();
    list.current?.scrollIntoView({ block: "nearest" });
    const closeIfOutside = ({ target }: Event) =>
      button.current?.parentElement?.contains(target as Node) || setOpen(false);
    addEventListener("pointerdown", closeIfOutside);
    return () => removeEventListener("pointerdown", closeIfOutside);
  }, [open]);

  function close(): HTMLElement {
    setOpen(false);
    button.current?.focus();
    return button.current as HTMLElement;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" || event.key === "Tab") close();
    const all = [...(list.current?.children ?? [])] as HTMLElement[];
    const at = all.indexOf(event.target as HTMLElement);
    const to = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all.at(to)?.focus();
  }

  return (
    <div class="menu">
      <button
        ref={button}
        type="button"
        class="icon-button more"
        aria-label={label}
        title="More"
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name="more" />
      </button>
      {open && (
        <div ref={list} role="menu" aria-label={label} onKeyDown={onKeyDown}>
          {items.map(({ icon, label, danger, onSelect }) => (
            <button
              key={icon}
              type="button"
              role="menuitem"
              class={danger ? "error" : undefined}
              tabIndex={-1}
              onClick={() => onSelect(close())}
            >
              <Icon name={icon} />
              <span>{label}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
