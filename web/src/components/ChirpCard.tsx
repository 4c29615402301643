import type { Chirp } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import { outbox } from "../outbox/outbox.ts";
import { lastPending } from "../outbox/view.ts";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { Previews } from "./Attachments.tsx";
import { Avatar } from "./Avatar.tsx";
import { ChirpActions } from "./ChirpActions.tsx";
import { ReplyingTo, RepostedBy } from "./ChirpContext.tsx";
import { Icon } from "./Icon.tsx";
import { Message } from "./Message.tsx";
import { Handle, Name } from "./Name.tsx";
import { Pictures } from "./Pictures.tsx";
import { OnlineDot } from "./Presence.tsx";
import { Time } from "./Time.tsx";

interface ChirpCardProps {
  chirp: Chirp;
  repostedBy?: readonly string[];
  /** What it answers is right above it. */
  inThread?: boolean;
}

export function ChirpCard({ chirp, repostedBy, inThread }: ChirpCardProps) {
  const { userId } = chirp;
  const unsent = lastPending(chirpKey(chirp), "post");

  function open(event: MouseEvent) {
    // By the path, as what was clicked may have left the page by now.
    const onControl = event
      .composedPath()
      .some((part) => part instanceof Element && part.matches("a, button, dialog, .menu"));
    if (!onControl && !unsent && getSelection()?.isCollapsed) navigate(to.chirp(chirp));
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a shortcut for the pointer; the time is a link to the same page.
    <article class={`chirp row${unsent ? " unsent" : ""}`} aria-label={`Chirp by @${userId}`} onClick={open}>
      <RepostedBy userIds={repostedBy} />
      <div class="portrait">
        <a href={to.profile(userId)} tabIndex={-1} aria-label={`@${userId}`}>
          <Avatar userId={userId} />
        </a>
        <OnlineDot userId={userId} />
      </div>
      <div class="row-body">
        <div class="byline">
          <a class="author" href={to.profile(userId)}>
            <Name userId={userId} /> <Handle userId={userId} />
          </a>
          {!unsent && (
            <a class="when" href={to.chirp(chirp)}>
              <Time timestamp={chirp.timestamp} />
            </a>
          )}
        </div>
        {!inThread && <ReplyingTo parent={chirp.replyTo} />}
        <Message chirp={chirp} />
        {unsent?.write.kind === "post" ? (
          <Previews pictures={unsent.write.pictures} />
        ) : (
          <Pictures pictures={chirp.media} />
        )}
        {unsent ? (
          <p class="sending">
            <Icon name="clock" />
            {outbox.delay(unsent) ? <a href={to.outbox}>Waiting to send</a> : "Sending…"}
          </p>
        ) : (
          <ChirpActions chirp={chirp} />
        )}
      </div>
    </article>
  );
}

export function ChirpList({ chirps, inThread }: { chirps: readonly Chirp[]; inThread?: boolean }) {
  return (
    <div>
      {chirps.map((chirp) => (
        <ChirpCard key={chirpKey(chirp)} chirp={chirp} inThread={inThread} />
      ))}
    </div>
  );
}
