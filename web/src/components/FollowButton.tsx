import { outbox, submit } from "../outbox/outbox.ts";
import { following, isBlocked, lastPending } from "../outbox/view.ts";
import { to } from "../routes.ts";
import { me } from "../state/session.ts";
import { Icon } from "./Icon.tsx";
import { UndoButton } from "./Screened.tsx";

export function FollowButton({ userId }: { userId: string }) {
  if (userId === me) return null;
  if (!me) {
    return (
      <a class="button follow strong" href={to.signIn(to.profile(userId))} aria-label={`Follow @${userId}`}>
        Follow
      </a>
    );
  }
  if (isBlocked(userId)) return <UndoButton kind="block" userId={userId} />;
  const follows = following.value.has(userId);
  const wish = lastPending(userId, "follow", "unfollow");
  const waiting = wish && outbox.delay(wish);
  const label = follows ? "Following" : "Follow";
  return (
    <button
      type="button"
      class={`button follow${follows ? "" : " strong"}`}
      aria-label={`${label} @${userId}${waiting ? ", waiting to send" : ""}`}
      title={follows ? "Unfollow" : undefined}
      onClick={() => submit({ kind: follows ? "unfollow" : "follow", friendId: userId })}
    >
      {waiting && <Icon name="clock" />}
      {label}
    </button>
  );
}
