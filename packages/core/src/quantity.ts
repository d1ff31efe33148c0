import { InputError } from "./errors.js";

/** How a quantity is written: `1500m`, `2Gi` or `15e2`. */
export type QuantityNotation = "DecimalSI" | "BinarySI" | "DecimalExponent";

const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?([eEinumkKMGTP]*(?:[-+]\d*|(?<=[a-zA-Z])\d+)?)$/;
const NANO = -9;
const MAX_INT64 = 2n ** 63n - 1n;
/** `1e999999999` is a legal quantity, but adding 1 to it would take a billion digits. */
const MAX_DIGITS = 10_000;

/** A cluster uses the same few amounts over and over, and reading one takes big integers. */
const KNOWN = { maxCount: 512, maxLength: 12 };

const fitsInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;
const abs = (value: bigint): bigint => (value < 0n ? -value : value);

/** A Kubernetes resource quantity, such as `250m` or `1.5Gi`: exactly `digits` × 10^`exponent`. Immutable. */
export class Quantity {
  static readonly ZERO = new Quantity(0n, 0, "DecimalSI", true);
  static readonly #known = new Map<string, Quantity | string>();

  private constructor(
    private readonly digits: bigint,
    private readonly exponent: number,
    readonly notation: QuantityNotation,
    /** Whether the API server would hold it in 64 bits. Only then does it count as an integer there. */
    private readonly compact: boolean,
  ) {}

  static fromInteger(value: number | bigint, notation: QuantityNotation = "DecimalSI"): Quantity {
    return new Quantity(BigInt(value), 0, notation, fitsInt64(BigInt(value)));
  }

  /**
   * Reads a quantity as the API server does: what is finer than `1n` rounds away from zero, and a binary one stops at
   * 2^63 − 1. A number is read as its JSON text. Throws an `InputError` in the server's words.
   */
  static parse(text: string | number | bigint): Quantity {
    const parsed = Quantity.#read(String(text));
    if (typeof parsed === "string") throw new InputError(parsed);
    return parsed;
  }

  /** Undefined for anything that is not a quantity. */
  static tryParse(text: unknown): Quantity | undefined {
    if (typeof text !== "string" && typeof text !== "number" && typeof text !== "bigint") return undefined;
    const parsed = Quantity.#read(String(text));
    return typeof parsed === "string" ? undefined : parsed;
  }

  static #read(text: string): Quantity | string {
    if (text.length > KNOWN.maxLength) return Quantity.#readAnew(text);
    const known = Quantity.#known;
    let quantity = known.get(text);
    if (quantity === undefined) {
      if (known.size === KNOWN.maxCount) known.clear();
      known.set(text, (quantity = Quantity.#readAnew(text)));
    }
    return quantity;
  }

  static #readAnew(text: string): Quantity | string {
    if (text.length > MAX_DIGITS) return `a quantity may have at most ${MAX_DIGITS} characters`;
    const parts = text === "" ? null : SYNTAX.exec(text);
    if (!parts) return "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
    const [, sign = "", whole = "", fraction = "", suffix = ""] = parts;
    const unit = readSuffix(suffix);
    if (!unit) return "unable to parse quantity's suffix";

    const { notation, power } = unit;
    const binary = notation === "BinarySI";
    const digits = BigInt(`${sign}0${whole}${fraction}`) << BigInt(binary ? power : 0);
    const exponent = (binary ? 0 : power) - fraction.length;
    const length = Math.max(whole.replace(/^0+/, "").length, 1) + fraction.length;
    const short = binary ? fraction === "" && length + (power * 3) / 10 <= 14 : length <= 18;
    if (short && exponent >= NANO) return new Quantity(digits, exponent, notation, true);
    if (whole + fraction === "") return "unable to parse numeric part of quantity";

    const amount = Quantity.#inNanos(digits, exponent, notation);
    if (!binary) return amount;
    if (abs(amount.digits) > MAX_INT64 * 10n ** 9n) {
      return new Quantity(digits < 0n ? -MAX_INT64 : MAX_INT64, 0, notation, false);
    }
    return digits !== 0n && abs(amount.digits) < 10n ** 9n ? amount.inNotation("DecimalSI") : amount;
  }

  static #inNanos(digits: bigint, exponent: number, notation: QuantityNotation): Quantity {
    if (digits === 0n) return new Quantity(0n, 0, notation, false);
    if (exponent > MAX_DIGITS) return new Quantity(digits, exponent, notation, false);
    if (exponent >= NANO) return new Quantity(digits * 10n ** BigInt(exponent - NANO), NANO, notation, false);
    const divisor = 10n ** BigInt(Math.min(NANO - exponent, String(digits).length));
    const carry = digits % divisor === 0n ? 0n : digits < 0n ? -1n : 1n;
    return new Quantity(digits / divisor + carry, NANO, notation, false);
  }

  get sign(): -1 | 0 | 1 {
    return this.digits === 0n ? 0 : this.digits < 0n ? -1 : 1;
  }

  compare(other: Quantity): -1 | 0 | 1 {
    if (this.sign !== other.sign || this.sign === 0) return Math.sign(this.sign - other.sign) as -1 | 0 | 1;
    if (Math.abs(this.exponent - other.exponent) > 40) {
      const lead = String(this.digits).length + this.exponent - (String(other.digits).length + other.exponent);
      if (lead !== 0) return (Math.sign(lead) * this.sign) as -1 | 1;
    }
    const exponent = Math.min(this.exponent, other.exponent);
    const difference = this.#digitsAt(exponent) - other.#digitsAt(exponent);
    return difference === 0n ? 0 : difference < 0n ? -1 : 1;
  }

  /** The sum keeps this notation, unless this is zero. Throws an `InputError` if it would need over 10,000 digits. */
  add(other: Quantity): Quantity {
    const compact = this.compact && other.compact;
    if (other.sign === 0) return new Quantity(this.digits, this.exponent, this.notation, compact);
    if (this.sign === 0) return new Quantity(other.digits, other.exponent, other.notation, compact);
    if (Math.abs(this.exponent - other.exponent) > MAX_DIGITS) {
      throw new InputError(`the sum of these quantities would have more than ${MAX_DIGITS} digits`);
    }
    const exponent = Math.min(this.exponent, other.exponent);
    const left = this.#digitsAt(exponent);
    const right = other.#digitsAt(exponent);
    const sum = left + right;
    return new Quantity(sum, exponent, this.notation, compact && [left, right, sum].every(fitsInt64));
  }

  subtract(other: Quantity): Quantity {
    return this.add(new Quantity(-other.digits, other.exponent, other.notation, other.compact));
  }

  /** By a decimal such as `3`, `1.5` or `"0.1"`. What is finer than `1n` in the product rounds away from zero. */
  multiply(factor: number | bigint | string): Quantity {
    const parts = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,4}))?$/.exec(String(factor));
    if (!parts) throw new InputError(`a quantity cannot be multiplied by "${String(factor)}": it is not a decimal`);
    const [, sign = "", whole = "", fraction = "", power = "0"] = parts;
    const digits = this.digits * BigInt(sign + whole + fraction);
    const exponent = this.exponent + Number(power) - fraction.length;
    if (exponent < NANO) return Quantity.#inNanos(digits, exponent, this.notation);
    return new Quantity(digits, exponent, this.notation, this.compact && fitsInt64(digits));
  }

  /** The exact product in this notation, cut towards zero after `decimals` places: 3 keeps `1m`, 0 a whole byte. */
  multiplyDown(factor: Quantity, decimals: number): Quantity {
    const digits = this.digits * factor.digits;
    const excess = Math.max(-decimals - (this.exponent + factor.exponent), 0);
    const kept = digits / 10n ** BigInt(excess);
    return new Quantity(kept, this.exponent + factor.exponent + excess, this.notation, this.compact && fitsInt64(kept));
  }

  inNotation(notation: QuantityNotation): Quantity {
    return new Quantity(this.digits, this.exponent, notation, this.compact);
  }

  /** The API server's `AsInt64`, which goes by the spelling: undefined for `1000m`, `1.0` and `1.5Gi` too. */
  toInt64(): bigint | undefined {
    if (!this.compact || this.exponent < 0) return undefined;
    if (this.sign === 0) return 0n;
    const value = this.exponent > 18 ? undefined : this.#digitsAt(0);
    return value !== undefined && fitsInt64(value) ? value : undefined;
  }

  /** Approximate, with the API server's rounding. */
  toNumber(): number {
    const size = Math.abs(this.exponent);
    const [coarse, fine] = [size - (size % 32), Number(`1e${size % 32}`)];
    return Number(this.digits) * (this.exponent < 0 ? Number(`1e-${coarse}`) / fine : Number(`1e${coarse}`) * fine);
  }

  /** The canonical form: no fraction, and the largest suffix that loses nothing. `1.5Gi` gives `1536Mi`. */
  toString(): string {
    if (this.sign === 0) return "0";
    const text = String(this.digits);
    let end = text.length;
    while (text[end - 1] === "0") end--;
    const exponent = this.exponent + text.length - end;
    if (this.notation === "BinarySI" && exponent >= 0 && exponent <= MAX_DIGITS) {
      let whole = BigInt(text.slice(0, end)) * 10n ** BigInt(exponent);
      if (abs(whole) >= 1024n) {
        let step = 0;
        for (; step < 6 && whole % 1024n === 0n; step++) whole /= 1024n;
        return `${whole}${BINARY_SUFFIXES[step] ?? ""}`;
      }
    }
    const thousands = Math.floor(exponent / 3);
    const mantissa = text.slice(0, end) + "0".repeat(exponent - thousands * 3);
    const suffix = this.notation === "DecimalExponent" ? undefined : DECIMAL_SUFFIXES[thousands + 3];
    return mantissa + (suffix ?? (thousands === 0 ? "" : `e${thousands * 3}`));
  }

  toJSON(): string {
    return this.toString();
  }

  #digitsAt(exponent: number): bigint {
    return exponent === this.exponent ? this.digits : this.digits * 10n ** BigInt(this.exponent - exponent);
  }
}

/** The power is of two for a binary suffix, and of ten otherwise. */
function readSuffix(suffix: string): { notation: QuantityNotation; power: number } | undefined {
  const decimal = DECIMAL_SUFFIXES.indexOf(suffix);
  if (decimal !== -1) return { notation: "DecimalSI", power: (decimal - 3) * 3 };
  const binary = BINARY_SUFFIXES.indexOf(suffix);
  if (binary !== -1) return { notation: "BinarySI", power: binary * 10 };
  if (!/^[eE][+-]?\d+$/.test(suffix)) return undefined;
  const power = BigInt(suffix.slice(1));
  return fitsInt64(power) ? { notation: "DecimalExponent", power: Number(BigInt.asIntN(32, power)) } : undefined;
}
