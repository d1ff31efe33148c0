import { mapJsonLeaves } from "./json.js";

/** Carries big integers, as marked strings, through code that would round them or throw on them. */
export class BigIntegerMask {
  // Random, so that no string in a user's document can pass for a masked number.
  readonly #mark = `bigint:${crypto.randomUUID()}:`;

  /** The JSON text that stands in for an integer's digits. */
  hideDigits(digits: string): string {
    return `"${this.#mark}${digits}"`;
  }

  revealDigits(text: string): string {
    return text.replace(new RegExp(`"${this.#mark}(-?\\d+)"`, "g"), "$1");
  }

  hide<T>(value: T): T {
    return mapJsonLeaves(value, (leaf) => (typeof leaf === "bigint" ? this.#mark + String(leaf) : leaf)) as T;
  }

  reveal<T>(value: T): T {
    return mapJsonLeaves(value, (leaf) =>
      typeof leaf === "string" && leaf.startsWith(this.#mark) ? BigInt(leaf.slice(this.#mark.length)) : leaf,
    ) as T;
  }
}
