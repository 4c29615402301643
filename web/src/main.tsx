import { render } from "preact";
import { App } from "./App.tsx";
import { keepFeed } from "./feed/feed.ts";
import { startUpdates } from "./feed/updates.ts";
import { ignoreSecondClicks } from "./lib/doubleClick.ts";
import { startOutbox } from "./outbox/outbox.ts";
import { sweepFiles } from "./pictures/files.ts";
import { startRouter, visit } from "./router.ts";
import { draftOf } from "./state/draft.ts";
import { keepFriends } from "./state/friends.ts";
import { watchHealth } from "./state/health.ts";
import { startPresence } from "./state/presence.ts";
import { takeResetCode } from "./state/reset.ts";
import { watchForRestores } from "./state/restore.ts";
import { keepScreens } from "./state/screens.ts";
import { followOtherTabs, me } from "./state/session.ts";
import { keepDeletes } from "./store/chirps.ts";
import { expireUsers, keepNames } from "./store/people.ts";

takeResetCode();
startRouter();
ignoreSecondClicks();
followOtherTabs();
watchHealth();
watchForRestores();
// For a visitor too: this is how signing out forgets the pictures.
void sweepFiles();
// The socket tells only of changes to the people whom the user follows or is looking at.
visit.subscribe(expireUsers);

if (me) {
  keepNames();
  keepFriends();
  keepScreens();
  keepDeletes();
  keepFeed();
  // Now, and not when it is first shown: the newest draft may be another one by then.
  draftOf();
  startOutbox();
  startUpdates();
  startPresence();
}

render(<App />, document.getElementById("app") as HTMLElement);
