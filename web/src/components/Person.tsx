import { useUser } from "../hooks.ts";
import { to } from "../routes.ts";
import { Avatar } from "./Avatar.tsx";
import { FollowButton } from "./FollowButton.tsx";
import { Handle, Name } from "./Name.tsx";
import { OnlineDot } from "./Presence.tsx";

export function Person({ userId, reason }: { userId: string; reason?: string }) {
  const bio = useUser(userId)?.bio;
  return (
    <li class="person row">
      <Identity userId={userId} />
      <FollowButton userId={userId} />
      {bio && (
        <p class="bio prose" dir="auto">
          {bio}
        </p>
      )}
      {reason && <p class="reason">{reason}</p>}
    </li>
  );
}

export function Identity({ userId }: { userId: string }) {
  return (
    <a class="identity" href={to.profile(userId)}>
      <span class="portrait">
        <Avatar userId={userId} />
        <OnlineDot userId={userId} />
      </span>
      <span class="identity-text">
        <Name userId={userId} /> <Handle userId={userId} />
      </span>
    </a>
  );
}

export function PersonList({ userIds }: { userIds: readonly string[] }) {
  return (
    <ul>
      {userIds.map((userId) => (
        <Person key={userId} userId={userId} />
      ))}
    </ul>
  );
}
