// What internal/ops/console/state.go and the operator's API send.

export type Offsets = Record<string, number>;
export type Counts = Record<string, number>;

export interface State {
  app: string;
  supervised: boolean;
  problem?: string;
  gateway: Process;
  services: Process[];
  database: Process;
  heads: Record<string, Offsets>;
  consumers: Consumer[];
  settings?: Settings;
  probes?: Probe[];
  traffic: boolean;
  samples: Sample[];
}

export interface Process {
  name: string;
  instances: Instance[];
}

export interface Instance {
  number: number;
  state: "starting" | "up" | "frozen" | "down";
  pid?: number;
  addr?: string;
  memory?: number;
  supervised: boolean;
}

/** What happened in about a second. */
export interface Sample {
  time: number;
  seconds: number;
  requests: Counts;
  errors: Counts;
  millis: Counts;
  storeErrors: Counts;
  calls: Counts;
  failedCalls: Counts;
  appended: Counts;
  applied: Counts;
  lag: Counts;
}

export interface Consumer {
  name: string;
  log: string;
  state: string;
  offsets: Offsets | null;
  details?: {
    error?: string;
    owners?: Record<string, string>;
    generation?: number;
    rebuild?: { generation: number; lag: number };
    failing?: Failure[];
    skipped?: Failure[];
    lastError?: Failure;
    /** When and why it last began again by itself. */
    restarted?: Failure;
    controllable?: boolean;
    kind?: "projection" | "reactor";
  };
}

export interface Failure {
  generation: number;
  partition: number;
  error: string;
  time: string;
  /** Only if the fault lies with one event. */
  id?: string;
}

export interface Settings {
  values: Record<string, string>;
  kinds: SettingKind[];
}

export interface SettingKind {
  name: string;
  default: string;
  example: string;
  help: string;
  perService: boolean;
}

export interface Probe {
  name: string;
  /** The one that the request is for. */
  service: string;
  ok: boolean;
  /** It wasn't refused, but had no response in time. */
  late?: boolean;
  millis: number;
  problem?: string;
}

export interface Verdict {
  name: string;
  ok: boolean;
  rows: number;
  problems?: string[];
}

export interface LogEvent {
  partition: number;
  offset: number;
  id: string;
  type: string;
  key: string;
  time: string;
  data: unknown;
  /** Its personal fields have been emptied. */
  erased?: boolean;
  traceparent?: string;
}

export interface EventPage {
  events: LogEvent[];
  next: string;
}

export interface EntityState {
  key: string;
  offset: number;
  /** Of the last event among the entity's own. A service built with the first release doesn't say. */
  number?: number;
  state: unknown;
  events: LogEvent[];
}

export interface Span {
  id: string;
  parent?: string;
  name: string;
  kind: string;
  service: string;
  instance?: number | string;
  start: string;
  millis: number;
  error?: string;
}

export type AccountState = "active" | "suspended" | "deactivated" | "erasing" | "erased";

export interface UserAccount {
  userId: string;
  name?: string;
  state: AccountState;
  eraseAt?: string;
  /** The services that have yet to erase their share. */
  waitingFor?: string[];
}
