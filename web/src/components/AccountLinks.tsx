import { to } from "../routes.ts";
import { Icon } from "./Icon.tsx";
import { SignOutButton } from "./SignOutButton.tsx";

/** What a phone's tab bar has no room for. It shows in the header of the user's own profile. */
export function AccountLinks() {
  return (
    <>
      <a class="icon-button account-link" href={to.scheduled} aria-label="Scheduled chirps">
        <Icon name="calendar" />
      </a>
      <a class="icon-button account-link" href={to.settings()} aria-label="Settings">
        <Icon name="settings" />
      </a>
      <SignOutButton />
    </>
  );
}
