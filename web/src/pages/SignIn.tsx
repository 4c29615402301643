import { useState } from "preact/hooks";
import { asProblem, type Problem } from "../api/problem.ts";
import { Avatar } from "../components/Avatar.tsx";
import { Field, Form } from "../components/Form.tsx";
import { Welcome } from "../components/Welcome.tsx";
import { useLoad, useSubmit } from "../hooks.ts";
import { to } from "../routes.ts";
import { signIn } from "../state/account.ts";
import { findUser } from "../state/people.ts";
import { demo } from "../state/suggestions.ts";
import { userOf } from "../store/people.ts";
import { parseUserId } from "../text/userId.ts";

export function SignIn({ next }: { next: string }) {
  const [typedId, setTypedId] = useState("");
  const [password, setPassword] = useState("");
  const [tried, setTried] = useState(false);
  const userId = parseUserId(typedId);
  const { submit, busy, problem } = useSubmit([userId, password], async () => {
    setTried(true);
    if (userId && password) await signIn({ userId, password }, next);
  });

  return (
    <Welcome title="Sign in">
      {location.hash === "#expired" && (
        <p class="muted">Your sign-in has expired. Anything unsent is kept for you.</p>
      )}
      <Form action="Sign in" busy={busy} error={problem && explain(problem)} onSubmit={submit}>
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
      </Form>
      <p class="muted">
        New here? <a href={to.signUp(next)}>Create an account</a>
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
          {explain(problem)}
        </p>
      )}
    </section>
  );
}

function explain(problem: Problem): string {
  if (problem.code === "wrong_password") return "That username and password don’t match.";
  if (problem.status >= 500) return "Signing in is unavailable right now. Try again in a moment.";
  return problem.sentence;
}
