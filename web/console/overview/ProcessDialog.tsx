import { Dialog } from "../../src/components/Dialog.tsx";
import { toast } from "../../src/state/toast.ts";
import { operator } from "../api.ts";
import { CommandButton, Status } from "../controls.tsx";
import type { Instance, Process } from "../types.ts";

/** Each action, with the states in which it does something. */
const actions: Record<string, Instance["state"][]> = {
  start: ["down"],
  thaw: ["frozen"],
  kill: ["up", "starting", "frozen"],
  stop: ["up", "starting"],
  freeze: ["up", "starting"],
  recycle: ["up"],
};

export function ProcessDialog({ process, onClose }: { process: Process; onClose(): void }) {
  const supervised = process.instances.some((instance) => instance.supervised);
  const buttons = (instances: Instance[], number?: number) => (
    <div class="actions">
      {Object.entries(actions)
        .filter(([, states]) => instances.some((one) => one.supervised && states.includes(one.state)))
        .map(([action], place) => (
          <CommandButton
            // By place, so that the focus stays when Kill turns into Start.
            key={place}
            action={action}
            target={number ? `${process.name}/${number}` : `all of ${process.name}`}
            path={operator`processes/${action}/${process.name}` + (number ? `/${number}` : "")}
          />
        ))}
    </div>
  );
  return (
    <Dialog title={process.name} onClose={onClose}>
      <ul class="instances">
        {process.instances.map((instance) => (
          <li key={`${instance.number} ${instance.supervised || instance.addr}`}>
            <div>
              <strong>
                {process.name}/{instance.number}
              </strong>{" "}
              <Status state={instance.state} />
              <p class="note">{describe(instance)}</p>
            </div>
            {buttons([instance], instance.number)}
          </li>
        ))}
        {supervised && process.instances.length > 1 && (
          <li>
            <strong>All instances</strong>
            {buttons(process.instances)}
          </li>
        )}
      </ul>
      {!process.instances.length && <p class="empty">No instance has been seen.</p>}
      {toast.value && <p class="form-error">{toast.value}</p>}
      {supervised && (
        <p class="note">
          Kill is SIGKILL. Stop finishes what was accepted. Freeze is SIGSTOP: the process hangs with its port
          open. Recycle starts a successor first.
        </p>
      )}
    </Dialog>
  );
}

function describe({ pid, addr, memory }: Instance): string {
  return [addr, pid && `pid ${pid}`, memory && `${Math.round(memory / 1e6)} MB`].filter(Boolean).join(" · ");
}
