import type { ByteBudget } from "./byte-budget.js";
import { overloaded, Refusal } from "./refusal.js";
import { HEAD_LENGTH, uidInHead } from "./review-text.js";

/** A request's body as it arrives. It is charged for the bytes that have come, not for those that were promised. */
export class Body {
  #chunks: Buffer[] = [];
  #received = 0;

  constructor(
    /** The Content-Length, or 0 where there is none. */
    private readonly declared: number,
    private readonly maxBytes: number,
    private readonly budget: ByteBudget,
  ) {}

  get chunks(): readonly Buffer[] {
    return this.#chunks;
  }

  get size(): number {
    return this.#received;
  }

  /** With no Content-Length, it is taken to be half read. */
  get unreadBytes(): number {
    return this.declared > 0 ? this.declared - this.#received : this.#received;
  }

  /** Throws a `Refusal` as soon as it is clear that the body cannot be taken. */
  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    this.budget.take(chunk.length);
    const size = Math.max(this.declared, this.#received);
    if (size > this.maxBytes) {
      const uid = this.uid();
      if (uid === undefined && this.#received < HEAD_LENGTH) return;
      throw new Refusal("too_large", `the AdmissionReview is larger than ${describeSize(this.maxBytes)}`, uid);
    }
    if (!this.budget.fits(size - this.#received, size)) throw overloaded();
  }

  /** Lets go of the bytes, but stays charged: what is parsed from them takes their place. */
  takeText(): string {
    const chunks = this.#chunks;
    this.#chunks = [];
    return (chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks)).toString();
  }

  uid(): string | undefined {
    return uidInHead(Buffer.concat(this.#chunks, Math.min(this.#received, HEAD_LENGTH)).toString());
  }

  release(): void {
    this.budget.release(this.#received);
    this.#received = 0;
    this.#chunks = [];
  }
}

function describeSize(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`;
}
