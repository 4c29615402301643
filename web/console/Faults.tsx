import { useId } from "preact/hooks";
import { Heading, Named, single } from "./controls.tsx";
import { capital } from "./format.ts";
import { setSetting } from "./live.ts";
import { Charts } from "./overview/Charts.tsx";
import { faults } from "./system.ts";
import type { SettingKind, State } from "./types.ts";

export function Faults({ now }: { now: State }) {
  const on = faults(now);
  const allOff = async () => {
    for (const kind of on) await setSetting(kind, "off");
  };
  return (
    <>
      <Heading
        title="Faults and settings"
        lead="Each reaches all instances, and those that join later, and stays until it is turned off."
      >
        <button type="button" class="button" aria-disabled={!on.length} onClick={allOff}>
          Turn all faults off
        </button>
      </Heading>
      {now.settings ? (
        <ul class="panel settings">
          {now.settings.kinds
            .filter(({ name }) => name !== "mode")
            .toSorted((a, b) => Number(b.default === "off") - Number(a.default === "off"))
            .map((kind) => (
              <Setting key={kind.name} now={now} kind={kind} />
            ))}
        </ul>
      ) : (
        <p class="panel empty">The settings come through the gateway, which hasn’t answered yet.</p>
      )}
      <Charts now={now} />
    </>
  );
}

function Setting({ now, kind }: { now: State; kind: SettingKind }) {
  const title = useId();
  const set = Object.entries(now.settings?.values ?? {}).filter(
    ([key]) => key.split(".").at(-1) === kind.name,
  );
  const reset = async (key: string) => {
    if (key !== kind.name) return setSetting(key, now.settings?.values[kind.name] ?? kind.default);
    // A value for all services replaces each one's own, so those are set again.
    await setSetting(key, kind.default);
    for (const [own, value] of set) if (own !== key) await setSetting(own, value);
  };
  return (
    <li class="setting" data-setting={kind.name}>
      <div>
        <h2 id={title}>{kind.name}</h2>
        <p class="note">{capital(kind.help)}</p>
      </div>
      <ul class="chips">
        {!set.length && <li class="usual">now {kind.default}</li>}
        {set.map(([key, value]) => (
          <li key={key}>
            <Named name={key.split(".")[0] ?? ""}>{key.includes(".") ? key.split(".")[0] : "all"}</Named>
            <strong>{value}</strong>
            <button type="button" aria-label={`Reset ${key}`} onClick={single(() => reset(key))}>
              ×
            </button>
          </li>
        ))}
      </ul>
      <form
        aria-labelledby={title}
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          setSetting(`${form.get("service") ?? ""}${kind.name}`, String(form.get("value")));
        }}
      >
        {kind.perService && (
          <select name="service" aria-label="Service">
            <option value="">all services</option>
            {now.services.map(({ name }) => (
              <option key={name} value={`${name}.`}>
                {name}
              </option>
            ))}
          </select>
        )}
        <input name="value" aria-label="Value" defaultValue={kind.example} autocomplete="off" required />
        <button type="submit" class="button small">
          Set
        </button>
      </form>
    </li>
  );
}
