import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useId } from "preact/hooks";
import { Icon } from "./Icon.tsx";

interface FormProps {
  action: string;
  busy: boolean;
  danger?: boolean;
  /** Why the last try failed. */
  error?: string;
  onSubmit(): void;
  children: ComponentChildren;
}

export function Form({ action, busy, danger, error, onSubmit, children }: FormProps) {
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class="form" noValidate onSubmit={submit}>
      {children}
      {error && (
        <p class="form-error" role="alert">
          <Icon name="alert" />
          {error}
        </p>
      )}
      <button type="submit" class={`button ${danger ? "danger" : "primary"}`} aria-disabled={busy}>
        {action}
      </button>
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  value: string;
  onChange(value: string): void;
  kind?: "text" | "id" | "password" | "paragraph" | "time";
  autocomplete?: InputHTMLAttributes["autocomplete"];
  autofocus?: boolean;
  hint?: string;
  /** Takes the place of the hint. */
  error?: string | false;
}

export function Field({ label, kind = "text", hint, error, onChange, ...rest }: FieldProps) {
  const id = useId();
  const control = {
    ...rest,
    id,
    "aria-invalid": Boolean(error),
    "aria-describedby": `${id}-note`,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {kind === "text" && <input {...control} dir="auto" />}
      {kind === "id" && <input {...control} autocapitalize="none" spellcheck={false} />}
      {kind === "password" && <input {...control} type="password" />}
      {kind === "time" && <input {...control} type="datetime-local" />}
      {kind === "paragraph" && <textarea {...control} dir="auto" rows={4} />}
      <p id={`${id}-note`} class={error ? "note error" : "note"} aria-live={error ? "polite" : undefined}>
        {error || hint}
      </p>
    </div>
  );
}
