// As much of a browser as the page's state needs, with ann signed in. Import this before the page.

import { mock } from "node:test";

const stored = new Map([["chirper.v1.session", '"ann"']]);
let next: Promise<Response> | undefined;

Object.assign(globalThis, {
  localStorage: {
    getItem: (key: string) => stored.get(key),
    setItem: (key: string, value: string) => stored.set(key, value),
    removeItem: (key: string) => stored.delete(key),
  },
  BroadcastChannel: class {
    postMessage() {}
  },
  // What the page asks for by itself is never answered.
  fetch: () => next ?? new Promise(() => {}),
});
mock.timers.enable({ apis: ["setTimeout"] });

/** Lets `load` make its request now, and returns a function that delivers the response. */
export function answerLater(load: () => Promise<unknown>, response: Response): () => Promise<unknown> {
  let deliver: (response: Response) => void;
  next = new Promise((resolve) => {
    deliver = resolve;
  });
  const loading = load();
  next = undefined;
  return () => {
    deliver(response);
    return loading;
  };
}
