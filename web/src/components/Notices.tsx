import { feedSource } from "../feed/feed.ts";
import { troubled } from "../outbox/outbox.ts";
import { to } from "../routes.ts";
import { down, type Service } from "../state/health.ts";
import { me } from "../state/session.ts";
import { toast } from "../state/toast.ts";
import { Icon } from "./Icon.tsx";

const unavailable: Record<Service, string> = {
  gateway: "Chirper can’t be reached.",
  friend: "Following and profiles are unavailable.",
  chirp: "Posting is unavailable.",
  like: "Likes are unavailable.",
  activity: "Notifications are unavailable.",
  presence: "Chirper can’t show who is online.",
  search: "Search is unavailable.",
  media: "Pictures are unavailable.",
};

/** Floats over the foot of the page, so that its coming and going moves nothing. */
export function Notices() {
  const services = down.value.filter((service) => me || service !== "presence");
  const refused = troubled.value.filter((entry) => entry.refusal).length;
  const waiting = troubled.value.length - refused;

  return (
    <div class="notices" role="status">
      {toast.value && <p class="notice toast">{toast.value}</p>}
      {(services.length > 0 || waiting > 0) && (
        <p class="notice outage">
          <Icon name="cloud" />
          <span>
            {services.map((service) => `${unavailable[service]} `)}
            <span class="muted">{reassurance(services, waiting)}</span>
          </span>
          {waiting > 0 && <a href={to.outbox}>{waiting} waiting</a>}
        </p>
      )}
      {refused > 0 && (
        <p class="notice refused">
          <Icon name="alert" />
          <span>{refused === 1 ? "Something" : `${refused} things`} you did couldn’t be sent.</span>
          <a href={to.outbox}>See why</a>
        </p>
      )}
    </div>
  );
}

function reassurance(all: readonly Service[], waiting: number): string {
  if (!me) return "";
  const harmless: Service[] = waiting > 0 ? ["presence", "search"] : ["presence", "search", "media"];
  const services = all.filter((service) => !harmless.includes(service));
  if (services.length === 0) return waiting > 0 ? "Sending is slow just now. Chirper keeps trying." : "";
  if (services.join() !== "activity") return "What you do is kept, and sent later.";
  return feedSource.value === "chirp" ? "This page is putting your feed together itself." : "";
}
