import { useState } from "preact/hooks";
import { Field, Form } from "../components/Form.tsx";
import { Welcome } from "../components/Welcome.tsx";
import { useSubmit } from "../hooks.ts";
import { to } from "../routes.ts";
import { signUp } from "../state/account.ts";
import { nameError, passwordError, userIdError } from "../text/account.ts";
import { explain } from "../text/explain.ts";
import { parseUserId } from "../text/userId.ts";

const refusals = { user_exists: "That username is taken. Try another." };

export function SignUp({ next }: { next: string }) {
  const [name, setName] = useState("");
  const [typedId, setTypedId] = useState("");
  const [password, setPassword] = useState("");
  const [tried, setTried] = useState(false);
  const userId = parseUserId(typedId);
  const { submit, busy, problem } = useSubmit([name, userId, password], async (key) => {
    setTried(true);
    if (userId && !nameError(name) && !passwordError(password))
      await signUp({ userId, name, password }, key, next);
  });

  return (
    <Welcome title="Create your account">
      <Form
        action="Create account"
        busy={busy}
        error={explain(problem, "Signing up", refusals)}
        onSubmit={submit}
      >
        <Field
          label="Name"
          name="name"
          autocomplete="nickname"
          value={name}
          onChange={setName}
          hint="Shown on your chirps. You can change it later."
          error={tried && nameError(name)}
        />
        <Field
          label="Username"
          name="userId"
          kind="id"
          autocomplete="username"
          value={typedId}
          onChange={setTypedId}
          hint={
            userId ? `People will find you as @${userId}.` : "Letters, digits, _ and -. It can’t be changed."
          }
          error={tried && userIdError(typedId)}
        />
        <Field
          label="Password"
          name="password"
          kind="password"
          autocomplete="new-password"
          value={password}
          onChange={setPassword}
          hint="At least 8 characters."
          error={tried && passwordError(password)}
        />
      </Form>
      <p class="muted">
        Have an account? <a href={to.signIn(next)}>Sign in</a>
      </p>
    </Welcome>
  );
}
