// Small pieces that several views share.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { command, pending } from "./api.ts";
import { capital } from "./format.ts";
import { hue } from "./system.ts";

interface CommandProps {
  /** Where the command is posted. */
  path: string;
  action: string;
  /** What it is done to, for those who can't see what the button is next to. */
  target: string;
  look?: string;
}

/** Ignores the second click of a double click: by then, something else may be under the pointer. */
export function single(act: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => detail < 2 && act();
}

/** Whether a value has stayed the same for long enough to be noticed. */
function useSettled(value: string): boolean {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), 800);
    return () => clearTimeout(timer);
  }, [value]);
  return settled === value;
}

/** When Start turns into Kill, the button rests for a moment, since a click then was meant for Start. */
export function CommandButton({ path, action, target, look = "" }: CommandProps) {
  const ready = useSettled(path) && !pending.value.has(path);
  return (
    <button
      type="button"
      class={`button small ${look}`}
      aria-label={`${capital(action)} ${target}`}
      aria-disabled={!ready}
      onClick={single(() => ready && command("POST", path))}
    >
      {capital(action)}
    </button>
  );
}

export function Status({ state }: { state: string }) {
  return <span class={`status is-${state}`}>{state.replace("-", " ")}</span>;
}

/** A service's or a log's name, beside its colour. */
export function Named({ name, children }: { name: string; children?: ComponentChildren }) {
  return <span class={`named ${hue(name)}`}>{children ?? name}</span>;
}

interface TabsProps {
  label: string;
  view: string;
  /** An empty name stands for all the services. */
  names: string[];
  current?: string;
}

/** Links to one view of each service. */
export function ServiceTabs({ label, view, names, current }: TabsProps) {
  return (
    <nav class="segments" aria-label={label}>
      {names.map((name) => (
        <a key={name} href={`#/${view}/${name}`} aria-current={name === current ? "page" : undefined}>
          {name ? <Named name={name} /> : "all"}
        </a>
      ))}
    </nav>
  );
}

export function Heading({
  title,
  lead,
  children,
}: {
  title: string;
  lead: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        <p class="muted">{lead}</p>
      </div>
      {children}
    </div>
  );
}
