import { fullTime } from "../text/time.ts";
import { Icon } from "./Icon.tsx";

const kept = "Anything unsent is kept for you.";

/** By the server's reason for refusing a token, or the page's own for leaving. */
const farewells = new Map([
  ["expired", ["Your sign-in has expired.", kept]],
  ["signed_out", ["You were signed out from another device.", kept]],
  ["password_changed", ["Your password was changed, so you were signed out.", kept]],
  ["suspended", ["Your account was suspended.", kept]],
  ["key_revoked", ["Everyone was signed out, for safety.", kept]],
  ["deleted", ["Your account was deleted.", "Until it is erased for good, signing in can bring it back."]],
  ["account_lost", ["Your account is gone.", "Chirper was restored from a backup that is older than it."]],
  [
    "not_ended",
    [
      "You’re signed out here, but the session couldn’t be ended elsewhere.",
      "If someone may have a copy of it, sign in later and end it in Settings.",
    ],
  ],
]);

/** Says why the last session ended. That is in the address, as #REASON, or as #deleted=TIME_OF_ERASURE. */
export function Farewell() {
  const [reason = "", eraseAt = ""] = location.hash.slice(1).split("=");
  const [why, more] = farewells.get(reason) ?? [];
  if (!why) return null;
  return (
    <p class="callout" role="status">
      <Icon name="leave" />
      <span>
        <strong>{why}</strong>{" "}
        {Date.parse(eraseAt)
          ? `It will be erased for good on ${fullTime(eraseAt)}. Until then, signing in can bring it back.`
          : more}
      </span>
    </p>
  );
}
