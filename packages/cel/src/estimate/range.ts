import type { Type } from "../values/types.js";
import type { Value } from "../values/value.js";

export const MAX_UINT64 = 2n ** 64n - 1n;

const saturate = (value: bigint): bigint => (value > MAX_UINT64 ? MAX_UINT64 : value);

function scale(value: bigint, factor: number): bigint {
  const product = Math.ceil(Number(value) * factor);
  return product >= 2 ** 64 || Number(value) > 2 ** 64 / factor ? MAX_UINT64 : BigInt(product);
}

/** The least and the most that a size or a cost can be. Arithmetic stops at 2^64 − 1. */
export class Range {
  static readonly UNKNOWN = new Range(0n, MAX_UINT64);
  static readonly ZERO = Range.exactly(0);
  static readonly ONE = Range.exactly(1);

  constructor(
    readonly min: bigint,
    readonly max: bigint,
  ) {}

  static exactly(value: number | bigint): Range {
    return new Range(BigInt(value), BigInt(value));
  }

  plus(other: Range): Range {
    return new Range(saturate(this.min + other.min), saturate(this.max + other.max));
  }

  times(other: Range): Range {
    return new Range(saturate(this.min * other.min), saturate(this.max * other.max));
  }

  /** Multiplies as floats, and rounds up. */
  scaled(factor: number): Range {
    return new Range(scale(this.min, factor), scale(this.max, factor));
  }

  union(other: Range): Range {
    return new Range(this.min < other.min ? this.min : other.min, this.max > other.max ? this.max : other.max);
  }
}

/** What is known of a call's operand before there is a value. */
export interface Operand {
  type: Type;
  /** `Range.UNKNOWN` itself if nothing is known. */
  size: Range;
  /** Undefined unless it is written as a literal. */
  literal: Value | undefined;
  /** The size of its items. Undefined if its type has none. */
  itemSize(): Range | undefined;
}

export interface Estimate {
  /** Beyond the operands. */
  cost: Range;
  /** Of the result, if it is known. */
  size?: Range;
}
