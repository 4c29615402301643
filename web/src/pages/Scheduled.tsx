import { useEffect, useState } from "preact/hooks";
import { Confirm } from "../components/Dialog.tsx";
import { Icon } from "../components/Icon.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Awaiting, Empty } from "../components/States.tsx";
import { chirpKey } from "../feed/order.ts";
import { useLoad } from "../hooks.ts";
import { outbox, pending, submit } from "../outbox/outbox.ts";
import { lastPending } from "../outbox/view.ts";
import type { Entry } from "../outbox/write.ts";
import { passFocusOn } from "../place.ts";
import {
  loadScheduled,
  type ScheduledChirp,
  scheduleChanges,
  scheduled,
  scheduling,
  withWrite,
} from "../state/scheduled.ts";
import { me } from "../state/session.ts";
import { timeZone, zonedTime } from "../text/localTime.ts";

/** No socket tells of this list. It is read again when a chirp falls due, within these bounds. */
const reread = { soonest: 1000, latest: 30_000 };

export function Scheduled() {
  const refused = outbox.entries.value.filter(({ write, refusal }) => refusal && "at" in write);
  const job = useLoad(loadScheduled, [scheduleChanges.value, refused.length]);
  const known = scheduled.value;
  // A chirp stays until its cancel has landed, since until then it may still be posted.
  const chirps = pending.value.reduce(
    (list, { write }) => (write.kind === "schedule" ? withWrite(list, write) : list),
    known ?? [],
  );

  useEffect(() => {
    const next = known?.find(({ missed }) => !missed);
    const untilDue = next ? Date.parse(next.at) - Date.now() : Infinity;
    if (known) job.runIn(Math.min(Math.max(untilDue, reread.soonest), reread.latest));
  }, [job, known]);

  const compose = () => {
    scheduling.value = "draft";
  };

  return (
    <>
      <PageHeader title="Scheduled">
        <button type="button" class="button schedule" onClick={compose}>
          Add a chirp
        </button>
      </PageHeader>
      {chirps.length > 0 && (
        <p class="page-note">
          Only you see these until they are posted. Times are in your time zone ({timeZone()}).
        </p>
      )}
      <ul>
        {refused.map((entry) => (
          <Refused key={entry.id} entry={entry} />
        ))}
        {chirps.map((chirp) => (
          <Row key={chirp.uuid} chirp={chirp} />
        ))}
      </ul>
      {!known && <Awaiting job={job} what="your scheduled chirps" />}
      {known && chirps.length + refused.length === 0 && (
        <Empty icon="calendar" title="Nothing is scheduled">
          <p>Write a chirp now and choose its time. It is posted even if this page is closed.</p>
        </Empty>
      )}
    </>
  );
}

function Row({ chirp }: { chirp: ScheduledChirp }) {
  const [asking, setAsking] = useState<Element>();
  const { uuid, message, at, missed } = chirp;
  const id = { userId: me, uuid };
  const unsent = lastPending(chirpKey(id), "schedule", "unschedule");
  const when = zonedTime(at);
  const cancelling = unsent?.write.kind === "unschedule";
  const cancel = () => submit({ kind: "unschedule", chirp: id, message, at }) && passFocusOn(asking ?? null);

  return (
    <li class="entry row scheduled">
      <span class="entry-icon">
        <Icon name="calendar" />
      </span>
      <div class="row-body">
        <time dateTime={at}>{when}</time>
        {missed && (
          <p class="note waiting">Not posted: your account wasn’t active then. Give it a new time.</p>
        )}
        {unsent && outbox.delay(unsent) && (
          <p class="note waiting">
            {cancelling ? "Not cancelled" : "Not saved"} yet. That waits in your outbox.
          </p>
        )}
        <Quote text={message} />
        <div class="row-actions" hidden={cancelling}>
          <button
            type="button"
            class="button edit"
            aria-label={`Change the chirp for ${when}`}
            onClick={() => {
              scheduling.value = chirp;
            }}
          >
            Change
          </button>
          <button
            type="button"
            class="button cancel"
            aria-label={`Cancel the chirp for ${when}`}
            onClick={(event) => setAsking(event.currentTarget)}
          >
            Cancel
          </button>
        </div>
      </div>
      {asking && (
        <Confirm
          title="Cancel this chirp?"
          action="Don’t post it"
          dismiss="Keep it"
          danger
          onConfirm={cancel}
          onClose={() => setAsking(undefined)}
        >
          <Quote text={message} />
          Its text is deleted too.
        </Confirm>
      )}
    </li>
  );
}

/** A change or a cancel that the server refused, most likely because the timer came first. */
function Refused({ entry: { id, write, refusal } }: { entry: Entry }) {
  return (
    <li class="entry row refused">
      <span class="entry-icon">
        <Icon name="alert" />
      </span>
      <div class="row-body" role="alert">
        <strong>{write.kind === "unschedule" ? "Not cancelled" : "Not saved"}</strong>
        <p class="error">{refusal}</p>
        {"message" in write && <Quote text={write.message} />}
      </div>
      <button
        type="button"
        class="icon-button discard"
        aria-label="Dismiss"
        title="Dismiss"
        onClick={(event) => {
          passFocusOn(event.currentTarget);
          outbox.discard(id);
        }}
      >
        <Icon name="close" />
      </button>
    </li>
  );
}

function Quote({ text }: { text: string }) {
  return (
    <p class="quote prose" dir="auto">
      {text}
    </p>
  );
}
