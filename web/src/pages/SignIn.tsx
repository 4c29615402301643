import { useState } from "preact/hooks";
import { asProblem, type Problem } from "../api/problem.ts";
import { Avatar } from "../components/Avatar.tsx";
import { Farewell } from "../components/Farewell.tsx";
import { Field, Form } from "../components/Form.tsx";
import { ReactivationOffer, suspended, useReactivation } from "../components/Reactivation.tsx";
import { Welcome } from "../components/Welcome.tsx";
import { useLoad, useSubmit } from "../hooks.ts";
import { to } from "../routes.ts";
import { signIn } from "../state/account.ts";
import { findUser } from "../state/people.ts";
import { demo } from "../state/suggestions.ts";
import { userOf } from "../store/people.ts";
import { explain } from "../text/explain.ts";
import { parseUserId } from "../text/userId.ts";

const refusals = {
  wrong_password: "That username and password don’t match.",
  account_suspended: suspended,
};

export function SignIn({ next }: { next: string }) {
  const [typedId, setTypedId] = useState("");
  const [password, setPassword] = useState("");
  const [tried, setTried] = useState(false);
  const userId = parseUserId(typedId);
  const { offered, enter } = useReactivation(userId);
  const { submit, busy, problem } = useSubmit([userId, password], async () => {
    setTried(true);
    if (userId && password) await enter((reactivate) => signIn({ userId, password, reactivate }, next));
  });

  return (
    <Welcome title="Sign in">
      {!offered && <Farewell />}
      <Form
        action={offered ? "Reactivate and sign in" : "Sign in"}
        busy={busy}
        error={explain(problem, "Signing in", refusals)}
        onSubmit={submit}
      >
        <Field
          label="Username"
          name="userId"
          kind="id"
          autocomplete="username"
          value={typedId}
          onChange={setTypedId}
          error={tried && !userId && "Enter your username, without spaces in it."}
        />
        <Field
          label="Password"
          name="password"
          kind="password"
          autocomplete="current-password"
          value={password}
          onChange={setPassword}
          error={tried && !password && "Enter your password."}
        />
        {offered && <ReactivationOffer />}
      </Form>
      <p class="muted other-ways">
        New here? <a href={to.signUp(next)}>Create an account</a>
        <br />
        Locked out? <a href={to.reset}>Reset your password</a>
      </p>
      <DemoAccounts next={next} />
    </Welcome>
  );
}

function DemoAccounts({ next }: { next: string }) {
  const [problem, setProblem] = useState<Problem>();
  useLoad(() => Promise.all(demo.userIds.map(findUser)), []);
  const present = demo.userIds.filter((userId) => userOf(userId));
  const enter = (userId: string) =>
    signIn({ userId, password: demo.password }, next).catch((error) => setProblem(asProblem(error)));

  if (present.length === 0) return null;
  return (
    <section class="demo">
      <h2>Or try a demo account</h2>
      <div class="demo-accounts">
        {present.map((userId) => (
          <button
            key={userId}
            type="button"
            aria-label={`Sign in as @${userId}`}
            onClick={() => enter(userId)}
          >
            <Avatar userId={userId} />@{userId}
          </button>
        ))}
      </div>
      {problem && (
        <p class="note error" role="alert">
          {explain(problem, "Signing in", refusals)}
        </p>
      )}
    </section>
  );
}
