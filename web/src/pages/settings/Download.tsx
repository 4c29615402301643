import { useState } from "preact/hooks";
import { Icon } from "../../components/Icon.tsx";
import { useSubmit } from "../../hooks.ts";
import { gatherArchive, saveFile } from "../../state/archive.ts";
import { me } from "../../state/session.ts";
import { showToast } from "../../state/toast.ts";
import { explain } from "../../text/explain.ts";
import { clockAt } from "../../text/localTime.ts";

const and = new Intl.ListFormat("en");

export function Download() {
  const [missing, setMissing] = useState<string[]>([]);
  const { submit, busy, problem } = useSubmit(me, async () => {
    setMissing([]);
    const { file, unavailable } = await gatherArchive();
    saveFile(file, `chirper-${me}-${clockAt(Date.now()).slice(0, 10)}.json`);
    setMissing(unavailable);
    if (unavailable.length === 0) showToast("Your data is in your downloads.");
  });

  return (
    <section class="setting padded">
      <h2>Your data</h2>
      <p class="muted">All that each service holds about you, in one JSON file.</p>
      <button type="button" class="button download" aria-disabled={busy} onClick={submit}>
        <Icon name="download" />
        {busy ? "Gathering…" : "Download my data"}
      </button>
      {problem && (
        <p class="form-error" role="alert">
          <Icon name="alert" />
          {explain(problem, "Your data")}
        </p>
      )}
      {missing.length > 0 && (
        <p class="callout" role="alert">
          <Icon name="cloud" />
          <span>
            <strong>
              The {and.format(missing)} {missing.length > 1 ? "services were" : "service was"} down.
            </strong>{" "}
            The file has the rest, and says what is missing. Download it again later.
          </span>
        </p>
      )}
    </section>
  );
}
