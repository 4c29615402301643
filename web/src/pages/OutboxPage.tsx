import { Previews } from "../components/Attachments.tsx";
import { Icon, type IconName } from "../components/Icon.tsx";
import { PageHeader } from "../components/PageHeader.tsx";
import { Empty } from "../components/States.tsx";
import { outbox, pending } from "../outbox/outbox.ts";
import type { Entry, Post, Write } from "../outbox/write.ts";
import { passFocusOn } from "../place.ts";
import { composing, draftOf } from "../state/draft.ts";
import { showToast } from "../state/toast.ts";
import { zonedTime } from "../text/localTime.ts";
import { limits } from "../text/message.ts";

export function OutboxPage() {
  const entries = outbox.entries.value;
  return (
    <>
      <PageHeader title="Outbox" />
      {entries.length === 0 ? (
        <Empty icon="check" title="Everything is sent">
          <p>If a chirp, like or follow can’t go at once, it waits here and is sent as soon as it can be.</p>
        </Empty>
      ) : (
        <>
          <p class="page-note">
            {pending.value.length > 0 &&
              "What waits here is sent by itself, in order and only once, even after a reload. "}
            {pending.value.length < entries.length && "What was refused won’t be tried again."}
          </p>
          <ul>
            {entries.map((entry) => (
              <Row key={entry.id} entry={entry} />
            ))}
          </ul>
        </>
      )}
    </>
  );
}

function Row({ entry }: { entry: Entry }) {
  const { id, write, refusal } = entry;
  const { icon, title } = describe(write);

  function edit({ message, replyTo, pictures = [] }: Omit<Post, "kind">) {
    const draft = draftOf(replyTo);
    const begun = draft.contents.peek();
    composing.value = draft;
    if (begun.pictures.length + pictures.length > limits.pictures) {
      return showToast("First post this draft, or remove some of its pictures.");
    }
    draft.edit({
      text: [begun.text, message].filter(Boolean).join("\n\n"),
      pictures: [...begun.pictures, ...pictures],
    });
    outbox.discard(id);
  }

  return (
    <li class={`entry row${refusal ? " refused" : ""}`}>
      <span class="entry-icon">
        <Icon name={icon} />
      </span>
      <div class="row-body">
        <strong>{title}</strong>
        <p class={refusal ? "error" : "muted"}>{refusal ? `Not sent. ${refusal}` : waitingFor(entry)}</p>
        {"message" in write && write.message && (
          <p class="quote prose" dir="auto">
            {write.message}
          </p>
        )}
        {write.kind === "post" && <Previews pictures={write.pictures} />}
      </div>
      {refusal && (write.kind === "post" || write.kind === "schedule") && (
        <button type="button" class="button edit" onClick={() => edit(write)}>
          Edit
        </button>
      )}
      <button
        type="button"
        class="icon-button discard"
        aria-label={`Discard: ${title}`}
        title="Discard"
        onClick={(event) => {
          passFocusOn(event.currentTarget);
          outbox.discard(id);
        }}
      >
        <Icon name="trash" />
      </button>
    </li>
  );
}

function waitingFor(entry: Entry): string {
  const problem = outbox.delay(entry);
  return problem ? `Waiting. ${problem.sentence}` : "Sending…";
}

function describe(write: Write): { icon: IconName; title: string } {
  switch (write.kind) {
    case "post":
      if (write.replyTo) return { icon: "reply", title: `Reply to @${write.replyTo.userId}` };
      return { icon: "quill", title: "Post a chirp" };
    case "repost":
      return { icon: "repost", title: `Repost @${write.chirp.userId}’s chirp` };
    case "unrepost":
      return { icon: "repost", title: `Undo your repost of @${write.chirp.userId}’s chirp` };
    case "delete":
      return { icon: "trash", title: "Delete your chirp" };
    case "schedule":
      return { icon: "calendar", title: `Schedule a chirp for ${zonedTime(write.at)}` };
    case "unschedule":
      return { icon: "calendar", title: "Cancel a scheduled chirp" };
    case "like":
      return { icon: "heart", title: `Like @${write.chirp.userId}’s chirp` };
    case "unlike":
      return { icon: "heart", title: `Unlike @${write.chirp.userId}’s chirp` };
    case "follow":
      return { icon: "follow", title: `Follow @${write.friendId}` };
    case "unfollow":
      return { icon: "person", title: `Unfollow @${write.friendId}` };
    case "block":
      return { icon: "block", title: `Block @${write.otherId}` };
    case "unblock":
      return { icon: "block", title: `Unblock @${write.otherId}` };
    case "mute":
      return { icon: "mute", title: `Mute @${write.otherId}` };
    case "unmute":
      return { icon: "mute", title: `Unmute @${write.otherId}` };
  }
}
