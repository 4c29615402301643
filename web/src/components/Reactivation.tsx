import { useState } from "preact/hooks";
import { asProblem } from "../api/problem.ts";
import { Icon } from "./Icon.tsx";

export const suspended = "This account is suspended. Only whoever runs this Chirper can lift that.";

/**
 * A deleted account comes back only on purpose. The first try to enter it is refused, the form says what
 * the next one will do, and that one asks for it. `account` is whatever names the account in the form.
 */
export function useReactivation(account: string | undefined) {
  const [refused, setRefused] = useState<string>();
  const offered = account !== undefined && account === refused;

  async function enter(request: (reactivate?: true) => Promise<void>): Promise<void> {
    try {
      await request(offered || undefined);
    } catch (error) {
      if (asProblem(error).code !== "account_deactivated") throw error;
      setRefused(account);
    }
  }
  return { offered, enter };
}

export function ReactivationOffer() {
  return (
    <p class="callout" role="alert">
      <Icon name="clock" />
      <span>
        <strong>This account was deleted.</strong> It isn’t erased yet. Reactivate it, and its chirps, follows
        and likes all come back.
      </span>
    </p>
  );
}
