import { followedBy, followerCount, screened } from "../outbox/view.ts";
import { type ProfileTab, to } from "../routes.ts";
import { me } from "../state/session.ts";
import { userOf } from "../store/people.ts";
import { Avatar, hueOf } from "./Avatar.tsx";
import { Folded } from "./Folded.tsx";
import { FollowButton } from "./FollowButton.tsx";
import { Handle, Name } from "./Name.tsx";
import { PersonMenu } from "./PersonMenu.tsx";
import { LastSeen, OnlineDot } from "./Presence.tsx";

interface ProfileHeaderProps {
  userId: string;
  tab: ProfileTab;
  /** The friend service hasn't answered, so only a kept name may be known. */
  unavailable: boolean;
}

export function ProfileHeader({ userId, tab, unavailable }: ProfileHeaderProps) {
  const user = userOf(userId);
  const link = (target: ProfileTab, label: string, count?: number) => (
    <a href={to.profile(userId, target)} aria-current={tab === target ? "page" : undefined} data-keep-scroll>
      {label} {count !== undefined && <span class="count">{count.toLocaleString()}</span>}
    </a>
  );

  return (
    <div class="profile">
      <Banner userId={userId} />
      <div class="profile-top">
        <span class="portrait">
          <Avatar userId={userId} size="large" />
          <OnlineDot userId={userId} />
        </span>
        {userId === me ? (
          <a class="button" href={to.editProfile}>
            Edit profile
          </a>
        ) : (
          <div class="profile-actions">
            <PersonMenu userId={userId} />
            <FollowButton userId={userId} />
          </div>
        )}
      </div>
      <div class="profile-text">
        <h2>
          <Name userId={userId} />
        </h2>
        <p>
          <Handle userId={userId} /> {user?.friends.includes(me) && <span class="chip">Follows you</span>}{" "}
          {screened.value.mute.has(userId) && <span class="chip">Muted</span>} <LastSeen userId={userId} />
        </p>
        {user?.bio && (
          <Folded>
            <p class="bio prose" dir="auto">
              {user.bio}
            </p>
          </Folded>
        )}
        {!user && unavailable && <p class="bio muted">The rest of this profile is unavailable right now.</p>}
      </div>
      <nav class="tabs" aria-label="Profile">
        {link("chirps", "Chirps")}
        {link("following", "Following", followedBy(userId)?.length)}
        {link("followers", "Followers", followerCount(userId))}
      </nav>
    </div>
  );
}

/** Hills in the colour of the avatar's sky. */
function Banner({ userId }: { userId: string }) {
  const hue = hueOf(userId);
  return (
    <svg
      class="banner"
      style={{ "--hue": hue }}
      viewBox="0 0 600 150"
      preserveAspectRatio="xMidYMax slice"
      aria-hidden="true"
    >
      <circle cx={250 + (hue % 200)} cy="62" r="28" />
      <path d="M0 96c90-50 160-40 250-8s190-38 350-22v84H0z" />
      <path d="M0 128c120 8 180-34 290-22s190 26 310-8v52H0z" />
    </svg>
  );
}
