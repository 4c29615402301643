import assert from "node:assert/strict";
import { test } from "node:test";
import { samples, state } from "../console/live.ts";
import { headline } from "../console/overview/headline.ts";
import type { Instance, Sample, State } from "../console/types.ts";
import { verificationOf } from "../console/verification.ts";

const names = ["friend", "chirp", "like", "activity", "search"];
const calls = { "like>friend": 1, "activity>friend": 1, "activity>chirp": 1, "chirp>like": 1 };
let time = 0;

interface Facts {
  sync?: boolean;
  /** Of the services that don't have one instance that is up. */
  instances?: Record<string, Instance["state"][]>;
  late?: string[];
  refused?: string[];
  untried?: boolean;
  paused?: boolean;
  /** Since the last state. */
  seconds?: number;
}

/** Makes the state as the console would send it, with a probe for each service and no 5xx at the gateway. */
function system({ sync, instances, late = [], refused = [], untried, paused, seconds = 60 }: Facts): State {
  const process = (name: string) => ({
    name,
    instances: (instances?.[name] ?? ["up"]).map((state, i) => ({ number: i + 1, state, supervised: true })),
  });
  time += 1000 * seconds;
  const empty = { requests: {}, errors: {}, millis: {}, storeErrors: {}, appended: {}, applied: {}, lag: {} };
  const sample: Sample = { ...empty, time, seconds: 1, calls, failedCalls: {} };
  const probes = names.map((service) => ({
    name: service,
    service,
    ok: ![...late, ...refused].includes(service),
    late: late.includes(service),
    millis: 1,
  }));
  samples.value = [sample];
  state.value = {
    app: "",
    supervised: true,
    gateway: process("gateway"),
    database: process("cassandra"),
    services: names.map(process),
    heads: { friend: {}, chirp: {}, like: {}, activity: {} },
    consumers: [
      { name: "chirp/like-counts", log: "like", state: paused ? "paused" : "running", offsets: {} },
      { name: "search/chirps", log: "chirp", state: "running", offsets: {} },
      { name: "search/people", log: "friend", state: "running", offsets: {} },
    ],
    settings: { values: sync ? { mode: "sync" } : {}, kinds: [] },
    probes: untried ? undefined : probes,
    traffic: false,
    samples: [sample],
  };
  return state.value;
}

test("the headline follows the probes", () => {
  const likeDown = { like: ["down" as const] };
  const cases: [Facts, string, string][] = [
    [{}, "good", "Each service answers from its own data"],
    [{ untried: true }, "unknown", "All is up, but nothing has been tried yet"],
    [{ late: names }, "bad", "Nothing works: activity, chirp, friend, like and search are too slow"],
    [{ refused: ["like"] }, "bad", "like is failing"],
    [{ late: ["friend"] }, "contained", "friend is too slow, and the failure stops there"],
    [
      { sync: true, late: ["friend", "like", "activity"] },
      "bad",
      "friend is too slow, and the failure has spread to activity and like",
    ],
    [{ sync: true, paused: true }, "contained", "chirp/like-counts is paused"],
    [{ instances: { gateway: ["up", "down"] } }, "contained", "gateway/2 is down"],
    [{ instances: likeDown, refused: ["like"], late: ["friend"] }, "bad", "friend is too slow; like is down"],
    [{ instances: likeDown, sync: true }, "bad", "like is down, and the failure has spread to chirp"],
    [{ instances: likeDown, refused: ["like"] }, "contained", "like is down, and the failure stops there"],
    [{ refused: ["like"], seconds: 1 }, "unknown", "like just came back"],
  ];
  for (const [facts, ...want] of cases) {
    const { tone, title } = headline(system(facts));
    assert.deepEqual([tone, title], want);
  }
});

test("a worse failure doesn't hide a paused consumer", () => {
  assert.match(headline(system({ late: ["friend"], paused: true })).why, /chirp\/like-counts is paused/);
});

test("a verification names the read models that it left out", () => {
  const leftOut = (search: Instance["state"][], ...verified: string[]) =>
    verificationOf(
      system({ instances: { search, chirp: ["up", "frozen"] } }),
      ["chirp/like-counts", ...verified].map((name) => ({ name, ok: true, rows: 1 })),
    ).leftOut.join();
  assert.equal(leftOut(["up"], "search/chirps", "search/people"), "");
  assert.equal(leftOut(["up", "frozen"], "search/1/chirps", "search/1/people", "search/2"), "");
  assert.match(
    leftOut(["up", "frozen"], "search/chirps", "search/people"),
    /2 of search.*search\/2 was frozen/,
  );
  assert.match(leftOut(["up", "up"], "search/chirps", "search/people"), /2 of search.*not all/);
});
