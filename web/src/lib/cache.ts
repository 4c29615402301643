import { signal } from "@preact/signals";

/** A bounded map whose readers render again when it changes. The entry written longest ago goes first. */
export class Cache<V> {
  private readonly map: Map<string, V>;
  private readonly version = signal(0);

  constructor(
    private readonly limit: number,
    entries: Iterable<readonly [string, V]> = [],
  ) {
    this.map = new Map(entries);
  }

  get(key: string): V | undefined {
    return this.watched().get(key);
  }

  entries(): [string, V][] {
    return [...this.watched()];
  }

  set(key: string, value: V): void {
    const changed = this.map.get(key) !== value;
    this.map.delete(key);
    this.map.set(key, value);
    for (const oldest of this.map.keys()) {
      if (this.map.size <= this.limit) break;
      this.map.delete(oldest);
    }
    if (changed) this.version.value = this.version.peek() + 1;
  }

  delete(key: string): void {
    if (this.map.delete(key)) this.version.value = this.version.peek() + 1;
  }

  private watched(): ReadonlyMap<string, V> {
    void this.version.value;
    return this.map;
  }
}
