import { trim } from "./message.ts";

const shape = /^(?!-)[A-Za-z0-9_-]{1,30}(?<!-)$/;

/** The id as the server stores it, or undefined if it can't be one. */
export function parseUserId(typed: string): string | undefined {
  return shape.test(bare(typed)) && !isReserved(typed) ? bare(typed).toLowerCase() : undefined;
}

/** The id of a service's own account, such as ~polls. Nobody can sign up with one. */
export function parseServiceId(typed: string): string | undefined {
  return /^~[a-z][a-z0-9]{0,28}$/i.test(bare(typed)) ? bare(typed).toLowerCase() : undefined;
}

export function isReserved(typed: string): boolean {
  return /^(live|history)$/i.test(bare(typed));
}

export function bare(typed: string): string {
  return trim(typed).replace(/^@/, "");
}
