import { Dialog } from "../../src/components/Dialog.tsx";
import { toast } from "../../src/state/toast.ts";
import { operator } from "../api.ts";
import { OrderButton, Status } from "../parts.tsx";
import type { Instance, Part } from "../types.ts";

/** Each action, with the states in which it does something. */
const actions: Record<string, Instance["state"][]> = {
  start: ["down"],
  thaw: ["frozen"],
  kill: ["up", "starting", "frozen"],
  stop: ["up", "starting"],
  freeze: ["up", "starting"],
  recycle: ["up"],
};

export function PartDialog({ part, onClose }: { part: Part; onClose(): void }) {
  const supervised = part.instances.some((instance) => instance.supervised);
  const buttons = (instances: Instance[], number?: number) => (
    <div class="actions">
      {Object.entries(actions)
        .filter(([, states]) => instances.some((one) => one.supervised && states.includes(one.state)))
        .map(([action], place) => (
          <OrderButton
            // By place, so that the focus stays when Kill turns into Start.
            key={place}
            action={action}
            target={number ? `${part.name}/${number}` : `all of ${part.name}`}
            path={operator`processes/${action}/${part.name}` + (number ? `/${number}` : "")}
          />
        ))}
    </div>
  );
  return (
    <Dialog title={part.name} onClose={onClose}>
      <ul class="instances">
        {part.instances.map((instance) => (
          <li key={`${instance.number} ${instance.supervised || instance.addr}`}>
            <div>
              <strong>
                {part.name}/{instance.number}
              </strong>{" "}
              <Status state={instance.state} />
              <p class="note">{describe(instance)}</p>
            </div>
            {buttons([instance], instance.number)}
          </li>
        ))}
        {supervised && part.instances.length > 1 && (
          <li>
            <strong>All instances</strong>
            {buttons(part.instances)}
          </li>
        )}
      </ul>
      {!part.instances.length && <p class="empty">No instance has been seen.</p>}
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
