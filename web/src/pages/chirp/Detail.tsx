import type { Chirp } from "../../api/types.ts";
import { Avatar } from "../../components/Avatar.tsx";
import { ChirpActions } from "../../components/ChirpActions.tsx";
import { ReplyingTo } from "../../components/ChirpContext.tsx";
import { FollowButton } from "../../components/FollowButton.tsx";
import { isOpenToAll, mayLike } from "../../components/LikeButton.tsx";
import { Message } from "../../components/Message.tsx";
import { Handle, Name } from "../../components/Name.tsx";
import { Pictures } from "../../components/Pictures.tsx";
import { to } from "../../routes.ts";
import { me } from "../../state/session.ts";
import { fullTime } from "../../text/time.ts";

/** `inThread` says that what it answers is right above it. */
export function Detail({ chirp, inThread }: { chirp: Chirp; inThread: boolean }) {
  const { userId, timestamp } = chirp;
  return (
    <article class="chirp detail" aria-label={`Chirp by @${userId}`}>
      <div class="detail-top">
        <a class="identity" href={to.profile(userId)}>
          <Avatar userId={userId} />
          <span class="identity-text">
            <Name userId={userId} /> <Handle userId={userId} />
          </span>
        </a>
        <FollowButton userId={userId} />
      </div>
      {!inThread && <ReplyingTo parent={chirp.replyTo} />}
      <Message chirp={chirp} />
      <Pictures pictures={chirp.media} />
      <p class="muted">
        <time dateTime={timestamp}>{fullTime(timestamp)}</time>
        {!(me ? mayLike(chirp) : isOpenToAll(chirp)) && ` · Only followers of @${userId} can like this`}
      </p>
      <ChirpActions chirp={chirp} />
    </article>
  );
}
