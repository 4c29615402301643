import { useState } from "preact/hooks";
import type { Chirp } from "../api/types.ts";
import { chirpKey, idOf } from "../feed/order.ts";
import { submit } from "../outbox/outbox.ts";
import { following, lastPending, likesOf } from "../outbox/view.ts";
import { navigate } from "../router.ts";
import { to } from "../routes.ts";
import { friends } from "../state/friends.ts";
import { me } from "../state/session.ts";
import { countsOf, likeTokenOf } from "../store/chirps.ts";
import { plural } from "../text/plural.ts";
import { summary } from "../text/summary.ts";
import { CountButton } from "./CountButton.tsx";
import { Confirm } from "./Dialog.tsx";

export function LikeButton({ chirp }: { chirp: Chirp }) {
  const [asking, setAsking] = useState(false);
  const { userId } = chirp;
  const { likes, liked } = likesOf(chirp);

  function toggle() {
    // A friend token is renewed in good time, so a follower keeps to that.
    const likeToken = following.value.has(userId) ? undefined : likeTokenOf(chirp);
    submit({ kind: liked ? "unlike" : "like", chirp: idOf(chirp), message: summary(chirp), likeToken });
  }

  function onClick() {
    if (!me) navigate(to.signIn(to.chirp(chirp)));
    else if (liked || mayLike(chirp)) toggle();
    else setAsking(true);
  }

  return (
    <>
      <CountButton
        name="like"
        icon="heart"
        label={`Like, ${plural(likes, "like")}`}
        count={likes}
        pressed={liked}
        wish={lastPending(chirpKey(chirp), "like", "unlike")}
        onClick={onClick}
      />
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

/** A reply or a reposted chirp is put before people who don't follow its author, so anyone may like it. */
export function isOpenToAll(chirp: Chirp): boolean {
  return chirp.replyTo !== undefined || countsOf(chirp).reposts > 0;
}

/** While the list of friends is unknown, the page lets the like go and the server decide. */
export function mayLike(chirp: Chirp): boolean {
  return chirp.userId === me || following.value.has(chirp.userId) || isOpenToAll(chirp) || !friends.value;
}
