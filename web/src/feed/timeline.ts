import type { ChirpId, ChirpRef } from "../api/types.ts";
import { type Page, PagedList } from "../lib/pagedList.ts";
import { chirpKey, newestFirst } from "./order.ts";

/** How long a read model gets to catch up with a chirp that the page already has. */
const grace = 30_000;

/** A list of chirps that also grows as they are posted. */
export class Timeline extends PagedList<ChirpRef> {
  private readonly early = new Map<string, { chirp: ChirpRef; until: number }>();

  /** `onMissing` hears of each chirp that the list had, and that a reload lacks. */
  constructor(
    private readonly onMissing?: (chirp: ChirpRef) => void,
    order = newestFirst,
  ) {
    super(order);
  }

  /** Adds a chirp that came from the list's own source, whose next reload will have it too. */
  add(chirp: ChirpRef): void {
    this.early.delete(chirpKey(chirp));
    this.insert(chirp);
  }

  /** Takes a chirp out, and puts it in its new place if it has one. */
  move(id: ChirpId, to?: ChirpRef): void {
    const others = this.items.peek()?.filter((chirp) => chirpKey(chirp) !== chirpKey(id));
    this.items.value = others && to && this.reaches(to) ? this.union(others, [to]) : others;
  }

  /** Adds a chirp heard of elsewhere. It outlasts a reload that lacks it, as that source may lag. */
  addEarly(chirp: ChirpRef): void {
    this.forgetEarly([]);
    this.early.set(chirpKey(chirp), { chirp, until: Date.now() + grace });
    this.insert(chirp);
  }

  override replace(page: Page<ChirpRef>): void {
    const [before, listed] = [this.items.peek() ?? [], new Set(page.items.map(chirpKey))];
    this.forgetEarly(page.items);
    super.replace(page);
    const early = [...this.early.values()].map(({ chirp }) => chirp);
    for (const chirp of this.union(before, early)) {
      if (!listed.has(chirpKey(chirp)) && this.reaches(chirp)) this.onMissing?.(chirp);
    }
    for (const chirp of early) this.insert(chirp);
  }

  /** Lets the next reload decide on every chirp. */
  trustReload(): void {
    this.early.clear();
  }

  private insert(chirp: ChirpRef): void {
    const items = this.items.peek();
    // A chirp from beyond the end would hide the gap before it. Paging will come to it.
    if (items && this.reaches(chirp)) this.items.value = this.union(items, [chirp]);
  }

  private forgetEarly(confirmed: readonly ChirpRef[]): void {
    for (const chirp of confirmed) this.early.delete(chirpKey(chirp));
    for (const [key, { until }] of this.early) {
      if (until < Date.now()) this.early.delete(key);
    }
  }
}
