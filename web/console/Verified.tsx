import { plural } from "../src/text/plural.ts";
import { dayAndTime } from "./format.ts";
import { sum } from "./live.ts";
import type { Verification } from "./verification.ts";

export function Verified({ time, verdicts, leftOut }: Verification) {
  const [good, bad] = [verdicts.filter(({ ok }) => ok), verdicts.filter(({ ok }) => !ok)];
  const tone = bad.length || !good.length ? "bad" : leftOut.length ? "partial" : "whole";
  return (
    <ul class={`verdict ${tone}`}>
      <li>
        At <time dateTime={time}>{dayAndTime(time)}</time>, {tone === "whole" && "all "}
        {plural(good.length, "read model")} equalled a fresh fold of the logs:{" "}
        {plural(sum(good.map(({ rows }) => rows)), "row")} compared.
      </li>
      {bad.map(({ name, problems }) => (
        <li key={name}>
          <strong>{name}</strong>: {problems?.join("; ")}
        </li>
      ))}
      {leftOut.map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}
