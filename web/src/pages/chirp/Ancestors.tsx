import type { Absence, Thread } from "../../api/types.ts";
import { ChirpCard } from "../../components/ChirpCard.tsx";
import { Icon } from "../../components/Icon.tsx";
import { chirpKey } from "../../feed/order.ts";
import { isBlocked, isGone } from "../../outbox/view.ts";
import { to } from "../../routes.ts";
import type { Link } from "../../state/thread.ts";
import { chirpOf } from "../../store/chirps.ts";

const reasons: Record<Absence, string> = {
  deleted: "This chirp was deleted.",
  hidden: "This chirp’s account is unavailable.",
  blocked: "This chirp is hidden by a block.",
};

/** What a chirp answers, from the root down. Of a long chain it has the root and the nearest. */
export function Ancestors({ thread: { root, ancestors } }: { thread: Thread<Link> }) {
  const [first] = ancestors;
  const gap =
    root && first?.replyTo && chirpKey(first.replyTo) !== chirpKey(root) ? first.replyTo : undefined;
  return (
    <div class="ancestors">
      {root && <Ancestor link={root} />}
      {gap && (
        <p class="earlier row">
          <a href={to.chirp(gap)}>Show earlier replies</a>
        </p>
      )}
      {ancestors.map((link) => (
        <Ancestor key={chirpKey(link)} link={link} />
      ))}
    </div>
  );
}

function Ancestor({ link }: { link: Link }) {
  const [chirp, why] = [chirpOf(link), absenceOf(link)];
  if (chirp && !why) return <ChirpCard chirp={chirp} inThread />;
  return <Placeholder why={why ?? "deleted"} href={to.chirp(link)} />;
}

/** Why a chirp can't be shown: as the server said, or as the page has learned since. */
export function absenceOf(link: Link): Absence | undefined {
  if (link.gone) return link.gone;
  if (isBlocked(link.userId)) return "blocked";
  return isGone(link) ? "deleted" : undefined;
}

/** Keeps a thread whole where a chirp can't be shown. `href` leads to the chirp's other replies. */
export function Placeholder({ why, href }: { why: Absence; href?: string }) {
  return (
    <div class="placeholder row">
      <span class="entry-icon">
        <Icon name={why === "deleted" ? "trash" : "block"} />
      </span>
      <p class="row-body">
        {reasons[why]} {href && <a href={href}>See its replies</a>}
      </p>
    </div>
  );
}
