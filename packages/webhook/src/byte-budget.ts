/** Nearly every review is smaller than this. */
export const ORDINARY_BYTES = 32 * 1024;
const LARGE_BYTES = 256 * 1024;

/** Bounds the bytes of all bodies in hand. The larger get less of it, so they cannot shut out the smaller. */
export class ByteBudget {
  readonly #limit: number;
  #held = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get held(): number {
    return this.#held;
  }

  /** Whether there is room for `bytes` more of a body that has `bodyBytes` in all. */
  fits(bytes: number, bodyBytes: number): boolean {
    const share = bodyBytes <= ORDINARY_BYTES ? 1 : bodyBytes <= LARGE_BYTES ? 7 / 8 : 3 / 4;
    return this.#held + bytes <= this.#limit * share;
  }

  take(bytes: number): void {
    this.#held += bytes;
  }

  release(bytes: number): void {
    this.#held -= bytes;
  }
}
