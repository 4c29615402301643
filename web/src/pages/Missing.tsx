import { PageHeader } from "../components/PageHeader.tsx";
import { Empty } from "../components/States.tsx";
import { to } from "../routes.ts";

export function Missing() {
  return (
    <>
      <PageHeader title="Not found" back />
      <Empty icon="search" title="There’s no page here">
        <p>The link may be mistyped or cut short.</p>
        <a class="button" href={to.home}>
          Go home
        </a>
      </Empty>
    </>
  );
}
