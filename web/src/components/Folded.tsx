import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Shows the start of a text that is very tall, and a button for the rest. */
export function Folded({ children }: { children: ComponentChildren }) {
  const frame = useRef<HTMLDivElement>(null);
  const [tall, setTall] = useState(false);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const text = frame.current?.firstElementChild;
    if (open || !text) return;
    const sizes = new ResizeObserver(() => setTall(text.clientHeight > (frame.current?.clientHeight ?? 0)));
    sizes.observe(text);
    return () => sizes.disconnect();
  }, [open]);

  function toggle() {
    setOpen(!open);
    // The button was far below the start of the text.
    if (open) requestAnimationFrame(() => frame.current?.scrollIntoView({ block: "center" }));
  }

  return (
    <div>
      {/* The Tab key may reach a link in the hidden part. */}
      <div ref={frame} class={open ? undefined : "folded"} onFocusIn={() => setOpen(open || tall)}>
        {children}
      </div>
      {tall && (
        <button type="button" class="unfold" aria-expanded={open} onClick={toggle}>
          {open ? "Show less" : "Show more"}
        </button>
      )}
    </div>
  );
}
