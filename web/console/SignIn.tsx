import { Logo } from "../src/components/Icon.tsx";
import { refusal, signIn } from "./session.ts";

export function SignIn() {
  return (
    <main class="sign-in">
      <form
        class="panel form"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(String(new FormData(event.currentTarget).get("token")));
        }}
      >
        <h1 class="brand">
          <Logo />
          Chirper <span class="muted">console</span>
        </h1>
        <p class="muted">
          Open the link that <code>chirper dev</code> printed, or paste what{" "}
          <code>chirper token --scope operator</code> prints.
        </p>
        <div class="field">
          <label for="token">Operator’s token</label>
          <input id="token" name="token" type="password" autocomplete="off" required />
        </div>
        {refusal.value && (
          <p class="form-error" role="alert">
            {refusal.value}
          </p>
        )}
        <button type="submit" class="button primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
