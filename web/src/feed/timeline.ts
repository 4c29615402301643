import type { Chirp } from "../api/types.ts";
import { type Page, PagedList } from "../lib/pagedList.ts";
import { chirpKey, newestFirst } from "./order.ts";

/** How long a read model gets to catch up with a chirp that the page already has. */
const grace = 30_000;

/** A list of chirps that also grows at its start, as they are posted. */
export class Timeline extends PagedList<Chirp> {
  private readonly early = new Map<string, { chirp: Chirp; until: number }>();

  /** `onMissing` hears of each early chirp that a reload lacks. */
  constructor(private readonly onMissing?: (chirp: Chirp) => void) {
    super(newestFirst);
  }

  /** Adds a chirp that came from the list's own source, whose next reload will have it too. */
  add(chirp: Chirp): void {
    this.early.delete(chirpKey(chirp));
    this.insert(chirp);
  }

  /** Adds a chirp heard of elsewhere. It outlasts a reload that lacks it, as that source may lag. */
  addEarly(chirp: Chirp): void {
    this.forgetEarly([]);
    this.early.set(chirpKey(chirp), { chirp, until: Date.now() + grace });
    this.insert(chirp);
  }

  override replace(page: Page<Chirp>): void {
    this.forgetEarly(page.items);
    super.replace(page);
    for (const { chirp } of this.early.values()) {
      this.insert(chirp);
      this.onMissing?.(chirp);
    }
  }

  /** Takes out some chirps, and lets the next reload decide on all others. */
  forget(unwanted: (chirp: Chirp) => boolean): void {
    this.early.clear();
    this.items.value = this.items.peek()?.filter((chirp) => !unwanted(chirp));
  }

  private insert(chirp: Chirp): void {
    const items = this.items.peek();
    // A chirp from beyond the end would hide the gap before it. Paging will come to it.
    const beyond = this.more.peek() && this.last && newestFirst(chirp, this.last) > 0;
    if (items && !beyond) this.items.value = this.union(items, [chirp]);
  }

  private forgetEarly(confirmed: readonly Chirp[]): void {
    for (const chirp of confirmed) this.early.delete(chirpKey(chirp));
    for (const [key, { until }] of this.early) {
      if (until < Date.now()) this.early.delete(key);
    }
  }
}
