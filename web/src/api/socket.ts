import { backoff } from "../lib/backoff.ts";

const connectTimeout = 8000;

export interface SocketOptions<Frame> {
  /** Called on every connection, to send the first frame. */
  onOpen(): void;
  onFrame(frame: Frame): void;
  /** Called with the number of connections lost or refused since the last frame, and any close reason. */
  onDown?(failures: number, reason?: string): void;
  /** For a server that sends heartbeats: milliseconds of silence after which the line counts as dead. */
  silenceLimit?: number;
  /** The most milliseconds between tries, if the usual would be too many. */
  longestWait?: number;
}

/** A WebSocket of JSON frames that reconnects until it is closed. */
export class Socket<Frame> {
  private line?: WebSocket;
  private failures = 0;
  private retry?: ReturnType<typeof setTimeout>;
  /** A time on the wall clock, which unlike a timer goes on while the computer sleeps. */
  private deadline = Infinity;
  private readonly watchdog = setInterval(() => Date.now() > this.deadline && this.drop(), 1000);

  constructor(
    private readonly path: string,
    private readonly options: SocketOptions<Frame>,
  ) {
    this.connect();
  }

  /** Sends if connected. Otherwise `onOpen` will have its turn. */
  send(frame: unknown): void {
    if (this.line?.readyState === WebSocket.OPEN) this.line.send(JSON.stringify(frame));
  }

  /** Cuts short the wait for the next try. */
  wake(): void {
    if (!this.line) this.connect();
  }

  close(): void {
    clearInterval(this.watchdog);
    this.hangUp();
  }

  private connect(): void {
    this.hangUp();
    this.deadline = Date.now() + connectTimeout;
    this.line = new WebSocket(location.origin.replace(/^http/, "ws") + this.path);
    this.line.onclose = (event) => this.drop(event.reason);
    this.line.onopen = () => {
      this.heard();
      this.options.onOpen();
    };
    this.line.onmessage = (event) => {
      this.heard();
      this.failures = 0;
      this.options.onFrame(JSON.parse(event.data));
    };
  }

  private heard(): void {
    this.deadline = Date.now() + (this.options.silenceLimit ?? Infinity);
  }

  private drop(reason?: string): void {
    this.hangUp();
    this.retry = setTimeout(() => this.connect(), backoff(++this.failures, this.options.longestWait));
    this.options.onDown?.(this.failures, reason);
  }

  /** Doesn't wait for the close event, which a dead line can withhold for a minute. */
  private hangUp(): void {
    clearTimeout(this.retry);
    this.deadline = Infinity;
    if (!this.line) return;
    this.line.onopen = this.line.onmessage = this.line.onclose = null;
    this.line.close();
    this.line = undefined;
  }
}
