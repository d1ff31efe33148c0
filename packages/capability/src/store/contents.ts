import { InputError } from "@pratique/core";

/** etcd takes 1.5 MiB for a whole object. */
const MAX_STORE_BYTES = 1024 * 1024;

/** Sets a key, or removes it if the value is null. With `expected`, only if the key holds that. */
export interface KeyEdit {
  key: string;
  value: string | null;
  expected?: string | null;
}

export type Edit = KeyEdit | "clear";

/** The keys and values of one Store, within its size limit. */
export class Contents {
  readonly #entries: Map<string, string>;
  #bytes = 0;

  constructor(entries: Iterable<[string, string]> = []) {
    this.#entries = new Map(entries);
    for (const [key, value] of this.#entries) this.#bytes += bytesOf(key, value);
  }

  get entries(): ReadonlyMap<string, string> {
    return this.#entries;
  }

  get(key: string): string | null {
    return this.#entries.get(key) ?? null;
  }

  /** With `changes` made, whether or not they fit. */
  copy(changes: readonly KeyEdit[] = []): Contents {
    const copy = new Contents();
    for (const [key, value] of this.#entries) copy.#entries.set(key, value);
    copy.#bytes = this.#bytes;
    for (const change of changes) copy.#put(change);
    return copy;
  }

  changesSince(before: Contents): KeyEdit[] {
    const changes: KeyEdit[] = [];
    for (const key of before.#entries.keys()) if (!this.#entries.has(key)) changes.push({ key, value: null });
    for (const [key, value] of this.#entries) if (before.get(key) !== value) changes.push({ key, value });
    return changes;
  }

  /** Why the edit would not fit. One that frees room always fits. */
  refusalOf(edit: Edit): InputError | undefined {
    if (edit === "clear") return undefined;
    const growth = this.#growthBy(edit);
    if (growth <= 0 || this.#bytes + growth <= MAX_STORE_BYTES) return undefined;
    return new InputError(
      `the Store is full: writing ${JSON.stringify(edit.key.slice(0, 100))} would take it to ${this.#bytes + growth} bytes, and the limit is ${MAX_STORE_BYTES}`,
    );
  }

  /** False if the key does not hold what was expected. An error if it does not fit. */
  apply(edit: Edit): boolean | InputError {
    if (edit === "clear") {
      this.#entries.clear();
      this.#bytes = 0;
      return true;
    }
    if (edit.expected !== undefined && edit.expected !== this.get(edit.key)) return false;
    const refusal = this.refusalOf(edit);
    if (refusal) return refusal;
    this.#put(edit);
    return true;
  }

  equals({ entries }: Contents): boolean {
    return entries.size === this.#entries.size && [...entries].every(([key, value]) => this.get(key) === value);
  }

  #put(edit: KeyEdit): void {
    this.#bytes += this.#growthBy(edit);
    if (edit.value === null) this.#entries.delete(edit.key);
    else this.#entries.set(edit.key, edit.value);
  }

  #growthBy({ key, value }: KeyEdit): number {
    return bytesOf(key, value) - bytesOf(key, this.get(key));
  }
}

/** As the API server stores the pair, with each of these characters as a six-byte escape. */
function bytesOf(key: string, value: string | null): number {
  if (value === null) return 0;
  return Buffer.byteLength(JSON.stringify([key, value]).replace(/[<>&\u2028\u2029]/g, "\\uXXXX"));
}
