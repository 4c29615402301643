import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { goBack } from "../router.ts";
import { to } from "../routes.ts";
import { unreadBadge } from "../state/notifications.ts";
import { Icon, Logo } from "./Icon.tsx";

interface PageHeaderProps {
  title: string;
  back?: boolean;
  children?: ComponentChildren;
}

export function PageHeader({ title, back, children }: PageHeaderProps) {
  useTitle(title);
  return (
    <div class="page-header">
      {back ? (
        <button type="button" class="icon-button" aria-label="Back" onClick={() => goBack(to.home)}>
          <Icon name="back" />
        </button>
      ) : (
        <Logo />
      )}
      <h1 tabIndex={-1}>
        <bdi>{title}</bdi>
      </h1>
      {children}
    </div>
  );
}

export function useTitle(title: string): void {
  const badge = unreadBadge.value;
  useEffect(() => {
    document.title = `${badge && `(${badge}) `}${title} · Chirper`;
  }, [title, badge]);
}
