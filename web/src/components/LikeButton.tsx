import { useState } from "preact/hooks";
import type { Chirp } from "../api/types.ts";
import { chirpKey } from "../feed/order.ts";
import { outbox, submit } from "../outbox/outbox.ts";
import { following, lastPending, likesOf } from "../outbox/view.ts";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { friends } from "../state/friends.ts";
import { me } from "../state/session.ts";
import { plural } from "../text/plural.ts";
import { Confirm } from "./Dialog.tsx";
import { Icon } from "./Icon.tsx";

export function LikeButton({ chirp }: { chirp: Chirp }) {
  const [asking, setAsking] = useState(false);
  const { userId, uuid, message } = chirp;
  const { likes, liked } = likesOf(chirp);
  const wish = lastPending(chirpKey(chirp), "like", "unlike");
  const waiting = wish && outbox.delay(wish);

  const toggle = () => submit({ kind: liked ? "unlike" : "like", chirp: { userId, uuid }, message });

  function onClick() {
    if (!me) navigate(to.signIn(to.chirp(chirp)));
    else if (liked || mayLike(userId)) toggle();
    else setAsking(true);
  }

  return (
    <>
      <button
        type="button"
        class="action like"
        aria-pressed={liked}
        aria-label={`Like, ${plural(likes, "like")}${waiting ? ", waiting to send" : ""}`}
        onClick={onClick}
      >
        <Icon name="heart" />
        <span class="count">{likes > 0 && likes.toLocaleString()}</span>
        {waiting && <Icon name="clock" />}
      </button>
      {asking && (
        <Confirm
          title="Only followers can like"
          action="Follow and like"
          onConfirm={() => submit({ kind: "follow", friendId: userId }) && toggle()}
          onClose={() => setAsking(false)}
        >
          Follow @{userId} to like this chirp. Their chirps will show in your feed.
        </Confirm>
      )}
    </>
  );
}

/** While the list of friends is unknown, the page lets the like go and the server decide. */
export function mayLike(author: string): boolean {
  return author === me || following.value.has(author) || !friends.value;
}
