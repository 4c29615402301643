// "Download my data". Each service serves its own share, and only the page puts them together.

import { api } from "../api/paths.ts";
import { unreachable } from "../api/problem.ts";
import { get } from "../api/request.ts";
import { me } from "./session.ts";

export interface Archive {
  /** {userId, createdAt, unavailable, services: {NAME: its share}} */
  file: Blob;
  /** The services that didn't give their share. */
  unavailable: string[];
}

/** Throws if no service gave anything. */
export async function gatherArchive(): Promise<Archive> {
  const names = await get<string[]>(api.archives);
  const shares = await Promise.all(names.map(getShare));
  const unavailable = names.filter((_, i) => !shares[i]);
  // The shares are joined as they came. One may be too large to parse, and the browser can keep a Blob on disk.
  const members = names.flatMap((name, i) => {
    const share = shares[i];
    return share ? [",\n", `${JSON.stringify(name)}:`, share] : [];
  });
  if (members.length === 0) throw unreachable();
  const head = JSON.stringify({ userId: me, createdAt: new Date(), unavailable }).slice(0, -1);
  const file = new Blob([`${head},"services":{\n`, ...members.slice(1), "}}\n"], {
    type: "application/json",
  });
  return { file, unavailable };
}

export function saveFile(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** This has no timeout, as a share may be large. The gateway gives up on a service that hangs. */
async function getShare(service: string): Promise<Blob | undefined> {
  try {
    const response = await fetch(api.archive(service, me), { cache: "no-store" });
    return response.ok ? await response.blob() : undefined;
  } catch {
    return undefined;
  }
}
