import { useState } from "preact/hooks";
import { Field, Form } from "../components/Form.tsx";
import { ReactivationOffer, suspended, useReactivation } from "../components/Reactivation.tsx";
import { Welcome } from "../components/Welcome.tsx";
import { useSubmit } from "../hooks.ts";
import { to } from "../routes.ts";
import { resetPassword } from "../state/account.ts";
import { resetCode } from "../state/reset.ts";
import { me } from "../state/session.ts";
import { passwordError } from "../text/account.ts";
import { explain } from "../text/explain.ts";

const refusals = {
  account_suspended: suspended,
  invalid_reset_code: "This link has expired, or has been used. Ask for a new one.",
};

export function Reset() {
  const code = resetCode.value;
  const [password, setPassword] = useState("");
  const [tried, setTried] = useState(false);
  const { offered, enter } = useReactivation(code);
  const { submit, busy, problem } = useSubmit([code, password, offered], async (key) => {
    setTried(true);
    if (!passwordError(password))
      await enter((reactivate) => resetPassword({ code, password, reactivate }, key));
  });

  return (
    <Welcome title="Choose a new password">
      {code ? (
        <Form
          action={offered ? "Reactivate and sign in" : "Save and sign in"}
          busy={busy}
          error={explain(problem, "Resetting a password", refusals)}
          onSubmit={submit}
        >
          <Field
            label="New password"
            name="password"
            kind="password"
            autocomplete="new-password"
            value={password}
            onChange={setPassword}
            hint="At least 8 characters. Saving it signs you out everywhere else."
            error={tried && passwordError(password)}
          />
          {offered && <ReactivationOffer />}
        </Form>
      ) : (
        <p>
          This needs a reset link from whoever runs this Chirper. If you have one, open it again: it works
          once, within an hour.
        </p>
      )}
      <p class="muted">
        {me ? `This browser is signed in as @${me}. ` : "Remembered it? "}
        <a href={to.signIn()}>{me ? "Go back" : "Sign in"}</a>
      </p>
    </Welcome>
  );
}
