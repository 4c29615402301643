import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { Socket } from "../src/api/socket.ts";

/** A WebSocket that does nothing unless the test makes it, as on a line that has gone dead. */
class Line {
  static all: Line[] = [];
  onopen?: () => void;
  onclose?: (event: { reason: string }) => void;
  onmessage?: (event: { data: string }) => void;
  closed = false;

  constructor() {
    Line.all.push(this);
  }

  close(): void {
    this.closed = true;
  }
}

Object.assign(globalThis, { WebSocket: Line, location: { origin: "http://chirper.test" } });

function open() {
  const failures: number[] = [];
  const socket = new Socket("/updates", {
    silenceLimit: 35_000,
    onOpen() {},
    onFrame() {},
    onDown: (count) => failures.push(count),
  });
  return { socket, failures };
}

function pass(seconds: number): void {
  for (let i = 0; i < seconds; i++) mock.timers.tick(1000);
}

beforeEach(() => {
  Line.all = [];
  mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
});
afterEach(() => mock.timers.reset());

test("heartbeats keep a connection, and silence ends it", () => {
  open();
  Line.all[0]?.onopen?.();
  for (let beat = 0; beat < 10; beat++) {
    pass(15);
    Line.all[0]?.onmessage?.({ data: '{"kind":"heartbeat"}' });
  }
  assert.equal(Line.all.length, 1);

  pass(38);
  assert.deepEqual(
    Line.all.map((line) => line.closed),
    [true, false],
  );
});

test("a connection that never opens is given up", () => {
  const { failures } = open();
  pass(11);
  assert.deepEqual(failures, [1]);
  assert.equal(Line.all.length, 2);
});

test("only a frame, not a mere connection, resets the backoff", () => {
  const { failures } = open();
  for (const answers of [false, false, true]) {
    const line = Line.all.at(-1);
    line?.onopen?.();
    if (answers) line?.onmessage?.({ data: "{}" });
    line?.onclose?.({ reason: "" });
    pass(2);
  }
  assert.deepEqual(failures, [1, 2, 1]);
});

test("a closed socket stays closed", () => {
  const { socket } = open();
  Line.all[0]?.onclose?.({ reason: "" });
  socket.close();
  pass(60);
  assert.equal(Line.all.length, 1);
});
