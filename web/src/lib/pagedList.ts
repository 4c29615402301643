import { batch, signal } from "@preact/signals";

/** Part of a list, and the way to the next part if there is one. */
export interface Page<T> {
  items: readonly T[];
  more?: () => Promise<Page<T>>;
  /** The server answered before it had caught up with what the page has heard of. */
  stale?: boolean;
}

/** A reload reaches no deeper than this, like a snapshot of the feed. */
export const deepestReload = 500;

/** A page is empty but has a next one when all its items are hidden. A reload passes this many. */
const emptyPages = 5;

/** The start of a sorted list, with no gap in it: it grows at its end, or is replaced whole. */
export class PagedList<T> {
  /** Undefined until the first page has come. */
  readonly items = signal<readonly T[] | undefined>(undefined);
  readonly more = signal<Page<T>["more"]>(undefined);

  /** `order` sorts as the server does, and is 0 only for two copies of one item. */
  constructor(private readonly order: (a: T, b: T) => number) {}

  get last(): T | undefined {
    return this.items.peek()?.at(-1);
  }

  replace(page: Page<T>): void {
    batch(() => {
      this.items.value = page.items;
      this.more.value = page.more;
    });
  }

  async loadMore(): Promise<void> {
    const more = this.more.peek();
    if (!more) return;
    const page = await more();
    // If the list was replaced meanwhile, this page may no longer join on to it.
    if (this.more.peek() !== more) return;
    this.replace({ items: this.union(this.items.peek() ?? [], page.items), more: page.more });
  }

  /** Extends a fresh first page as far as the list goes now, so that a reader keeps their place. */
  async deepen(first: Page<T>): Promise<Page<T>> {
    let page = first;
    for (let i = 0; page.more && page.items.length === 0 && i < emptyPages; i++) page = await page.more();
    while (page.more && page.items.length < deepestReload && !this.isCoveredBy(page)) {
      const next = await page.more();
      page = { items: this.union(page.items, next.items), more: next.more };
    }
    return page;
  }

  async reload(first: Promise<Page<T>>): Promise<void> {
    this.replace(await this.deepen(await first));
  }

  /** Whether the item's place is in the part of the list that has been loaded. */
  reaches(item: T): boolean {
    return !this.more.peek() || this.last === undefined || this.order(item, this.last) <= 0;
  }

  isCoveredBy(page: Page<T>): boolean {
    const reached = page.items.at(-1);
    if (!page.more || this.last === undefined) return true;
    return reached !== undefined && this.order(reached, this.last) >= 0;
  }

  protected union(a: readonly T[], b: readonly T[]): T[] {
    const sorted = [...a, ...b].sort(this.order);
    return sorted.filter((item, i) => i === 0 || this.order(sorted[i - 1] as T, item) !== 0);
  }
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Pages through a list that is already at hand. */
export async function pagesOf<T>(items: readonly T[], size: number): Promise<Page<T>> {
  const rest = items.slice(size);
  return { items: items.slice(0, size), more: rest.length > 0 ? () => pagesOf(rest, size) : undefined };
}
