// Who is online. Keeping this socket open is also what shows the user as online to others.

import { computed, effect, type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { api } from "../api/paths.ts";
import { Socket } from "../api/socket.ts";
import type { Presence } from "../api/types.ts";
import { down, resumed } from "./health.ts";
import { me, noteSocketClosed } from "./session.ts";

const mostWatched = 5000;

/** The server answers every list, so sending it again tells a quiet line from a dead one. */
const askAgain = 30_000;

/** Shorter than the time that a new instance gives people to come back. */
const longestWait = 800;

/** The people on the screen, each with the number of places that show them. */
const shown = new Map<string, { places: number; presence: Signal<Presence | undefined> }>();

const unknown = computed(() => down.value.includes("presence") || down.value.includes("gateway"));

let socket: Socket<Presence> | undefined;
let asking: ReturnType<typeof setTimeout> | undefined;

export function startPresence(): void {
  socket = new Socket<Presence>(api.presence, {
    onOpen: ask,
    onFrame(presence) {
      const person = shown.get(presence.userId);
      if (person) person.presence.value = presence;
    },
    onDown: (_, reason) => noteSocketClosed(reason),
    silenceLimit: 3 * askAgain,
    longestWait,
  });
  resumed.subscribe(() => {
    socket?.wake();
    askSoon();
  });
  effect(() => {
    if (unknown.value) for (const { presence } of shown.values()) presence.value = undefined;
  });
}

/** Watches someone for as long as the component is shown. Undefined while nothing is known. */
export function usePresence(userId: string): Presence | undefined {
  const person = useMemo(() => personFor(userId), [userId]);
  useLayoutEffect(() => {
    if (person.places++ === 0) askSoon();
    return () => {
      if (--person.places === 0) askSoon();
    };
  }, [person]);
  return person.presence.value;
}

function personFor(userId: string) {
  const person = shown.get(userId) ?? { places: 0, presence: signal<Presence | undefined>(undefined) };
  shown.set(userId, person);
  return person;
}

/** Waits for the rest of the page to be drawn, so that someone who is on the next page too keeps their dot. */
function askSoon(): void {
  clearTimeout(asking);
  asking = setTimeout(ask, 50);
}

function ask(): void {
  for (const [userId, { places }] of shown) {
    if (places === 0) shown.delete(userId);
  }
  socket?.send({ watch: [me, ...shown.keys()].slice(0, mostWatched) });
  clearTimeout(asking);
  asking = setTimeout(ask, askAgain);
}
