import { useUser } from "../hooks.ts";
import { troubled } from "../outbox/outbox.ts";
import { type Route, to } from "../routes.ts";
import { composing, draftOf } from "../state/draft.ts";
import { unreadBadge } from "../state/notifications.ts";
import { me } from "../state/session.ts";
import { Avatar } from "./Avatar.tsx";
import { Icon, type IconName, Logo } from "./Icon.tsx";
import { Handle, Name } from "./Name.tsx";
import { SignOutButton } from "./SignOutButton.tsx";

export function Nav({ route }: { route: Route }) {
  return (
    <header class={me ? "rail" : "rail visitor"}>
      <a class="brand" href={to.home} aria-label="Chirper">
        <Logo />
        <span class="label">Chirper</span>
      </a>
      <nav aria-label="Main">{me ? <MemberLinks route={route} /> : <VisitorLinks route={route} />}</nav>
      {me && (
        <>
          <button
            type="button"
            class="button primary compose"
            onClick={() => {
              composing.value = draftOf();
            }}
          >
            <Icon name="quill" />
            <span class="label">New chirp</span>
          </button>
          <div class="account">
            <a class="identity" href={to.profile(me)}>
              <Avatar userId={me} size="small" />
              <span class="identity-text">
                <Name userId={me} /> <Handle userId={me} />
              </span>
            </a>
            <SignOutButton />
          </div>
        </>
      )}
    </header>
  );
}

function MemberLinks({ route }: { route: Route }) {
  // The feed brings the names of its authors, of whom the user may not be one.
  useUser(me);
  const { page } = route;
  const unsent = troubled.value.length;
  return (
    <>
      <Link href={to.home} icon="home" label="Home" current={page === "home"} />
      <Link href={to.search()} icon="search" label="Search" current={"query" in route} />
      <Link
        href={to.notifications}
        icon="bell"
        label="Notifications"
        current={page === "notifications"}
        badge={unreadBadge.value}
        badgeMeans="unread"
      />
      <Link
        href={to.outbox}
        icon="outbox"
        label="Outbox"
        current={page === "outbox"}
        badge={unsent > 0 ? String(unsent) : ""}
        badgeMeans="unsent"
      />
      <Link
        href={to.profile(me)}
        icon="person"
        label="Profile"
        current={page === "profile" && route.userId === me}
      />
      <Link href={to.scheduled} icon="calendar" label="Scheduled" current={page === "scheduled"} extra />
      <Link href={to.settings()} icon="settings" label="Settings" current={page === "settings"} extra />
    </>
  );
}

function VisitorLinks({ route }: { route: Route }) {
  return (
    <>
      <Link href={to.search()} icon="search" label="Search" current={"query" in route} />
      <Link href={to.signIn(location.pathname)} icon="person" label="Sign in" />
      <Link href={to.signUp(location.pathname)} icon="follow" label="Join Chirper" />
    </>
  );
}

interface LinkProps {
  href: string;
  icon: IconName;
  label: string;
  current?: boolean;
  badge?: string;
  badgeMeans?: "unread" | "unsent";
  /** A phone's tab bar has no room for it. See AccountLinks. */
  extra?: boolean;
}

function Link({ href, icon, label, current, badge, badgeMeans, extra }: LinkProps) {
  return (
    <a href={href} class={extra ? "extra" : undefined} aria-current={current ? "page" : undefined}>
      <Icon name={icon} />
      <span class="label">{label}</span>
      {badge && (
        <span class={`badge ${badgeMeans}`}>
          {badge}
          <span class="visually-hidden"> {badgeMeans}</span>
        </span>
      )}
    </a>
  );
}
