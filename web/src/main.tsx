import { render } from "preact";
import { App } from "./App.tsx";
import { keepFeed } from "./feed/feed.ts";
import { startUpdates } from "./feed/updates.ts";
import { startOutbox } from "./outbox/outbox.ts";
import { startRouter } from "./router.ts";
import { keepDraft } from "./state/draft.ts";
import { keepFriends } from "./state/friends.ts";
import { watchHealth } from "./state/health.ts";
import { keepNames } from "./state/people.ts";
import { startPresence } from "./state/presence.ts";
import { watchForRestores } from "./state/restore.ts";
import { followOtherTabs, me } from "./state/session.ts";

startRouter();
followOtherTabs();
watchHealth();
watchForRestores();

if (me) {
  keepNames();
  keepFriends();
  keepFeed();
  keepDraft();
  startOutbox();
  startUpdates();
  startPresence();
}

render(<App />, document.getElementById("app") as HTMLElement);
