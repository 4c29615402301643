import { useState } from "preact/hooks";
import { uuid } from "../lib/uuid.ts";
import { submit } from "../outbox/outbox.ts";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { composing, draftOf } from "../state/draft.ts";
import { type ScheduledChirp, scheduling } from "../state/scheduled.ts";
import { me } from "../state/session.ts";
import { clockAt, momentsAt, scheduleError, suggestedTime, timeZone, zonedTime } from "../text/localTime.ts";
import { characterError, clean, measureMessage } from "../text/message.ts";
import { plural } from "../text/plural.ts";
import { Dialog } from "./Dialog.tsx";
import { Field, Form } from "./Form.tsx";
import { Icon } from "./Icon.tsx";

/** For the composer: it takes the draft to the dialog. */
export function ScheduleButton() {
  const open = () => {
    composing.value = undefined;
    scheduling.value = "draft";
  };
  return (
    <button type="button" class="icon-button schedule" aria-label="Schedule" title="Schedule" onClick={open}>
      <Icon name="calendar" />
    </button>
  );
}

export function ScheduleDialog() {
  const subject = scheduling.value;
  if (!subject) return null;
  const old = subject === "draft" ? undefined : subject;
  return (
    <Dialog title={old ? "Change a scheduled chirp" : "Schedule a chirp"} onClose={close}>
      <ScheduleForm old={old} />
    </Dialog>
  );
}

/**
 * A new chirp's text is the draft, so closing the dialog loses none of it. A draft with pictures is left
 * alone, because a scheduled chirp is text alone.
 */
function ScheduleForm({ old }: { old?: ScheduledChirp }) {
  const draft = draftOf();
  const [ownText, setOwnText] = useState(
    old?.message ?? (draft.contents.peek().pictures.length > 0 ? "" : undefined),
  );
  const [time, setTime] = useState<{ clock: string; moment?: number }>(() => {
    const moment = old ? Date.parse(old.at) : suggestedTime(Date.now());
    return { clock: clockAt(moment), moment };
  });
  const [tries, setTries] = useState(0);
  const text = ownText ?? draft.contents.value.text;
  const { clock, moment } = time;
  const moments = momentsAt(clock);

  function setClock(typed: string) {
    const [first, second] = momentsAt(typed);
    setTime({ clock: typed, moment: second ? undefined : first });
  }

  function save() {
    setTries(tries + 1);
    if (!moment || textError(text) || scheduleError(clock, moment, Date.now())) return;
    const chirp = { userId: me, uuid: old?.uuid ?? uuid() };
    if (!submit({ kind: "schedule", chirp, message: clean(text), at: new Date(moment).toISOString() }))
      return;
    close();
    if (ownText !== undefined) return;
    draft.end();
    navigate(to.scheduled);
  }

  return (
    <Form action={old ? "Save" : "Schedule"} busy={false} onSubmit={save}>
      <Field
        label="Your chirp"
        name="message"
        kind="paragraph"
        autofocus
        value={text}
        onChange={ownText === undefined ? (text) => draft.edit({ text }) : setOwnText}
        hint={`${plural(measureMessage(text).left, "character")} left`}
        error={(tries > 0 || text !== "") && textError(text)}
      />
      <Field
        label="Post at"
        name="at"
        kind="time"
        value={clock}
        onChange={setClock}
        hint={`${moment ? zonedTime(moment) : ""}, in your time zone (${timeZone()}).`}
        error={scheduleError(clock, moment, Date.now())}
      />
      {moments.length > 1 && (
        <fieldset class="choices" aria-label="Which of the two">
          {moments.map((each, i) => (
            <label key={each}>
              <input
                type="radio"
                name="moment"
                checked={each === moment}
                onChange={() => setTime({ clock, moment: each })}
              />
              <span>
                {i === 0 ? "Before" : "After"} the clocks go back <span class="note">{zonedTime(each)}</span>
              </span>
            </label>
          ))}
        </fieldset>
      )}
    </Form>
  );
}

function textError(text: string): string | undefined {
  const { left, acceptable } = measureMessage(text);
  if (acceptable) return undefined;
  if (left < 0) return `That’s ${plural(-left, "character")} too long.`;
  return characterError(text) ?? (clean(text) ? "That’s over 10 KB." : "Write something first.");
}

function close(): void {
  scheduling.value = undefined;
}
