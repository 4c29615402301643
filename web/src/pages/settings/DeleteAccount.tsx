import { useState } from "preact/hooks";
import { Dialog } from "../../components/Dialog.tsx";
import { Field, Form } from "../../components/Form.tsx";
import { useSubmit } from "../../hooks.ts";
import { deleteAccount } from "../../state/account.ts";
import { me } from "../../state/session.ts";
import { explain } from "../../text/explain.ts";

const refusals = { wrong_password: "That isn’t your password." };

export function DeleteAccount() {
  const [asking, setAsking] = useState(false);
  return (
    <section class="setting padded">
      <h2>Delete your account</h2>
      <p class="muted">
        It is hidden at once, and erased for good after a grace period. Until then, signing in can bring it
        all back.
      </p>
      <button type="button" class="button delete-account" onClick={() => setAsking(true)}>
        Delete my account…
      </button>
      {asking && (
        <Dialog title="Delete your account?" onClose={() => setAsking(false)}>
          <DeleteForm />
        </Dialog>
      )}
    </section>
  );
}

function DeleteForm() {
  const [password, setPassword] = useState("");
  const [tried, setTried] = useState(false);
  const { submit, busy, problem } = useSubmit(password, async (key) => {
    setTried(true);
    if (password) await deleteAccount(password, key);
  });
  return (
    <Form
      action="Delete my account"
      danger
      busy={busy}
      error={explain(problem, "Deleting an account", refusals)}
      onSubmit={submit}
    >
      <p class="dialog-text">
        You are signed out everywhere, and your drafts and outbox go now. Once @{me} is erased, nobody can
        have that username again.
      </p>
      <Field
        label="Your password"
        name="password"
        kind="password"
        autocomplete="current-password"
        autofocus
        value={password}
        onChange={setPassword}
        error={tried && !password && "Enter your password."}
      />
    </Form>
  );
}
