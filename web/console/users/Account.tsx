import { operator, useResource } from "../api.ts";
import { CommandButton, Named, Status } from "../controls.tsx";
import { dayAndTime } from "../format.ts";
import type { AccountState, State, UserAccount } from "../types.ts";
import { ResetLink } from "./ResetLink.tsx";

const meanings: Record<AccountState, string> = {
  active: "They can sign in, and everyone can see them.",
  suspended: "They can’t sign in, and their profile and chirps are hidden.",
  deactivated: "They asked to be deleted, and are hidden. Signing in can still bring it all back.",
  erasing: "Each service is erasing what it holds of them. There is no way back.",
  erased: "Every service has erased what it held. The username stays reserved.",
};

export function Account({ now, id }: { now: State; id: string }) {
  const { value: account, problem } = useResource<UserAccount>(operator`users/${id}`, now);
  if (!account) {
    const why = problem?.status === 404 ? `Nobody goes by @${id}.` : problem?.sentence;
    return (
      <p class="panel empty" role="status">
        {why ?? "Asking friend…"}
      </p>
    );
  }
  const { userId, name, state, eraseAt, waitingFor } = account;
  const beyondHelp = state === "erasing" || state === "erased";
  const action = state === "suspended" ? "unsuspend" : "suspend";

  return (
    <section class="panel account">
      <div class="panel-head">
        <h2>
          {name && <bdi>{name}</bdi>} <span class={name ? "muted" : undefined}>@{userId}</span>
        </h2>
        <a href={`#/history/friend?find=${userId}`}>Their history</a>
      </div>
      {problem && <p class="form-error">This may be out of date. {problem.sentence}</p>}
      <div class="account-part">
        <div role="status">
          <Status state={state} />
          <p>
            {meanings[state]} {eraseAt && !beyondHelp && `Erasure begins at ${dayAndTime(eraseAt)}.`}
          </p>
        </div>
        {!beyondHelp && (
          <CommandButton
            action={action}
            target={`@${userId}`}
            path={operator`users/${userId}/${action}`}
            look={action === "suspend" ? "kill" : ""}
          />
        )}
      </div>
      {waitingFor && waitingFor.length > 0 && <Waiting now={now} services={waitingFor} />}
      {!beyondHelp && <ResetLink userId={userId} />}
    </section>
  );
}

function Waiting({ now, services }: { now: State; services: string[] }) {
  const isUp = (service: string) =>
    now.services.some(
      ({ name, instances }) => name === service && instances.some(({ state }) => state === "up"),
    );
  return (
    <div class="account-part">
      <div>
        <h3>The erasure waits for</h3>
        <ul class="awaited">
          {services.map((service) => (
            <li key={service}>
              <Named name={service} /> <Status state={isUp(service) ? "up" : "down"} />
            </li>
          ))}
        </ul>
        <p class="note">It goes on by itself when each has done its part.</p>
      </div>
    </div>
  );
}
