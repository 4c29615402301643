import { PageHeader } from "../../components/PageHeader.tsx";
import { Screened } from "../../components/Screened.tsx";
import { type SettingsTab, settingsTabs, to } from "../../routes.ts";
import { DeleteAccount } from "./DeleteAccount.tsx";
import { Download } from "./Download.tsx";
import { Password } from "./Password.tsx";
import { Sessions } from "./Sessions.tsx";

const labels = { account: "Account", sessions: "Sessions", blocked: "Blocked", muted: "Muted" };

export function Settings({ tab }: { tab: SettingsTab }) {
  return (
    <>
      <PageHeader title="Settings" />
      <nav class="tabs" aria-label="Settings">
        {settingsTabs.map((name) => (
          <a key={name} href={to.settings(name)} aria-current={name === tab ? "page" : undefined}>
            {labels[name]}
          </a>
        ))}
      </nav>
      {tab === "account" && (
        <>
          <Password />
          <Download />
          <DeleteAccount />
        </>
      )}
      {tab === "sessions" && <Sessions />}
      {tab === "blocked" && (
        <>
          <p class="page-note">
            You and they don’t see each other’s chirps. Unblocking brings no follow back.
          </p>
          <Screened kind="block" />
        </>
      )}
      {tab === "muted" && (
        <>
          <p class="page-note">They stay out of your feed and your notifications, and can’t tell.</p>
          <Screened kind="mute" />
        </>
      )}
    </>
  );
}
