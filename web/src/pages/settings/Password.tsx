import { useState } from "preact/hooks";
import { Field, Form } from "../../components/Form.tsx";
import { useSubmit } from "../../hooks.ts";
import { changePassword } from "../../state/account.ts";
import { loadFriends } from "../../state/friends.ts";
import { me } from "../../state/session.ts";
import { showToast } from "../../state/toast.ts";
import { passwordError } from "../../text/account.ts";
import { explain } from "../../text/explain.ts";

const refusals = { wrong_password: "That isn’t your current password." };

export function Password() {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const [tried, setTried] = useState(false);
  const { submit, busy, problem } = useSubmit([current, password], async (key) => {
    setTried(true);
    if (!current || passwordError(password)) return;
    await changePassword(current, password, key);
    setCurrent("");
    setPassword("");
    setTried(false);
    showToast("Password changed. Your other devices are signed out.");
    // The friend tokens have ended too. If this fails, the next like asks for its own.
    loadFriends().catch(() => {});
  });

  return (
    <section class="setting padded">
      <h2>Password</h2>
      <p class="muted">Changing it signs you out everywhere else.</p>
      <Form
        action="Change password"
        busy={busy}
        error={explain(problem, "Changing a password", refusals)}
        onSubmit={submit}
      >
        {/* Tells a password manager whose password this is. */}
        <input hidden readOnly autocomplete="username" value={me} />
        <Field
          label="Current password"
          name="current"
          kind="password"
          autocomplete="current-password"
          value={current}
          onChange={setCurrent}
          error={tried && !current && "Enter your current password."}
        />
        <Field
          label="New password"
          name="password"
          kind="password"
          autocomplete="new-password"
          value={password}
          onChange={setPassword}
          hint="At least 8 characters."
          error={tried && passwordError(password)}
        />
      </Form>
    </section>
  );
}
