// A reset link is /reset#CODE. A browser sends no server what follows the "#".

import { signal } from "@preact/signals";
import { visit } from "../router.ts";
import { to } from "../routes.ts";
import { followSession } from "./session.ts";

/** Held in memory only. */
export const resetCode = signal("");

/** Moves the code out of the address bar and the tab's history, now and whenever another link is opened. */
export function takeResetCode(): void {
  visit.subscribe(({ route }) => {
    // The reset page stays when the session ends, so the next page has to catch up.
    if (route.page !== "reset") return followSession();
    if (!location.hash) return;
    // A link that was copied out of a message may have brought a space or a full stop along.
    resetCode.value = location.hash.slice(1).replace(/%[0-9a-f]{2}|[.,)]+$/gi, "");
    history.replaceState(history.state, "", to.reset);
  });
}
