/** Nearly every review is smaller than this. */
const ORDINARY_BYTES = 256 * 1024;

/** Bounds the bytes of all bodies in hand. Large ones get three quarters, so they cannot shut out ordinary ones. */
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
    return this.#held + bytes <= (bodyBytes > ORDINARY_BYTES ? this.#limit * 0.75 : this.#limit);
  }

  take(bytes: number): void {
    this.#held += bytes;
  }

  release(bytes: number): void {
    this.#held -= bytes;
  }
}
