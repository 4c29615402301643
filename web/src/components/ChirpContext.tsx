// The lines that say why a chirp is where it is.

import type { ChirpId } from "../api/types.ts";
import { to } from "../routes.ts";
import { me } from "../state/session.ts";
import { plural } from "../text/plural.ts";
import { Icon } from "./Icon.tsx";
import { Name } from "./Name.tsx";

export function RepostedBy({ userIds = [] }: { userIds?: readonly string[] }) {
  const first = userIds.includes(me) ? me : userIds[0];
  if (!first) return null;
  return (
    <p class="reposted-by">
      <Icon name="repost" />
      {first === me ? "You" : <Name userId={first} />}
      <span>{userIds.length > 1 && ` and ${plural(userIds.length - 1, "other")}`} reposted</span>
    </p>
  );
}

export function ReplyingTo({ parent }: { parent?: ChirpId }) {
  if (!parent) return null;
  return (
    <p class="replying-to">
      <a href={to.chirp(parent)}>
        Replying to <span>{parent.userId === me ? "you" : `@${parent.userId}`}</span>
      </a>
    </p>
  );
}
