import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon.tsx";

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. The browser traps the focus and handles Escape. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing before removal is what returns the focus to where it was.
    return () => element?.close();
  }, []);

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div class="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <button type="button" class="icon-button" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  action: string;
  /** For when "Cancel" could also mean the action. */
  dismiss?: string;
  danger?: boolean;
  onConfirm(): void;
}

export function Confirm({
  action,
  dismiss = "Cancel",
  danger,
  onConfirm,
  children,
  ...dialog
}: ConfirmProps) {
  const confirm = () => {
    dialog.onClose();
    onConfirm();
  };
  return (
    <Dialog {...dialog}>
      <div class="dialog-text">{children}</div>
      <div class="dialog-actions">
        <button type="button" class="button" onClick={dialog.onClose}>
          {dismiss}
        </button>
        <button type="button" class={`button confirm ${danger ? "danger" : "primary"}`} onClick={confirm}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}
