import { useState } from "preact/hooks";
import { api } from "../../api/paths.ts";
import { asProblem } from "../../api/problem.ts";
import { get, send } from "../../api/request.ts";
import { Icon } from "../../components/Icon.tsx";
import { Awaiting } from "../../components/States.tsx";
import { useLoad } from "../../hooks.ts";
import { passFocusOn } from "../../place.ts";
import { me } from "../../state/session.ts";
import { showToast } from "../../state/toast.ts";
import { deviceName } from "../../text/device.ts";
import { explain } from "../../text/explain.ts";
import { fullTime } from "../../text/time.ts";

interface Session {
  id: string;
  createdAt: string;
  userAgent?: string;
  current: boolean;
}

export function Sessions() {
  const [sessions, setSessions] = useState<Session[]>();
  const job = useLoad(
    async () => setSessions((await get<Session[]>(api.sessions(me))).sort(thisThenNewest)),
    [],
  );
  if (!sessions) return <Awaiting job={job} what="your sessions" />;

  // This doesn't go through the outbox: the user must know at once whether a device is still signed in.
  async function end(path: string, done: string, button?: Element) {
    try {
      await send("DELETE", path);
      showToast(done);
      if (button) passFocusOn(button);
    } catch (error) {
      showToast(explain(asProblem(error), "Ending a session", { not_found: done }) ?? "");
    }
    job.run();
  }

  return (
    <>
      <p class="page-note">
        Each is one sign-in. If you don’t recognise one, end it and change your password.
      </p>
      <ul>
        {sessions.map(({ id, createdAt, userAgent, current }) => (
          <li key={id} class="session row">
            <span class="entry-icon">
              <Icon name="device" />
            </span>
            <div class="row-body">
              <bdi class="name" title={userAgent}>
                {deviceName(userAgent)}
              </bdi>
              <p class="note">Since {fullTime(createdAt)}</p>
            </div>
            {current ? (
              <span class="chip">This device</span>
            ) : (
              <button
                type="button"
                class="button end"
                aria-label={`End the session of ${deviceName(userAgent)} from ${fullTime(createdAt)}`}
                onClick={(event) =>
                  end(api.session(me, id), "That device is signed out.", event.currentTarget)
                }
              >
                End
              </button>
            )}
          </li>
        ))}
      </ul>
      <div class="setting padded">
        <button
          type="button"
          class="button end-all"
          onClick={() => end(api.sessions(me), "Only this device is signed in now.")}
        >
          <Icon name="leave" />
          Sign out everywhere else
        </button>
      </div>
    </>
  );
}

function thisThenNewest(a: Session, b: Session): number {
  return Number(b.current) - Number(a.current) || Date.parse(b.createdAt) - Date.parse(a.createdAt);
}
