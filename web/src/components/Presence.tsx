import { usePresence } from "../state/presence.ts";
import { Time } from "./Time.tsx";

/** Sits on an avatar. Someone who is offline has no dot at all, so its colour needn't be seen. */
export function OnlineDot({ userId }: { userId: string }) {
  if (!usePresence(userId)?.online) return null;
  return <span class="online-dot" role="img" aria-label="Online" title="Online" />;
}

export function LastSeen({ userId }: { userId: string }) {
  const presence = usePresence(userId);
  if (presence?.online) return <span class="last-seen online">Online</span>;
  if (!presence?.lastSeen) return null;
  return (
    <span class="last-seen">
      Last seen <Time timestamp={presence.lastSeen} inWords />
    </span>
  );
}
