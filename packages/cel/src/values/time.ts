import { spend } from "../meter.js";
import { fitsInt64 } from "./numbers.js";
import { DURATION, TIMESTAMP, type Type } from "./types.js";
import { CelObject, fail, type ErrorValue, type Value } from "./value.js";

export const SECOND = 1_000_000_000n;
export const FIRST_INSTANT = -62_135_596_800n * SECOND;
const LAST_SECOND = 253_402_300_799n;

export class Duration extends CelObject {
  constructor(readonly nanos: bigint) {
    super();
  }

  get type(): Type {
    return DURATION;
  }

  equals(other: Value): boolean {
    return other instanceof Duration && other.nanos === this.nanos;
  }

  /** Seconds as a float, so the last digits of a long one are rounded, as on the API server. */
  override toJson(): string {
    const seconds = Number(this.nanos / SECOND) + Number(this.nanos % SECOND) / 1e9;
    return `${seconds !== 0 && Math.abs(seconds) < 1e-6 ? seconds.toFixed(9).replace(/0+$/, "") : seconds}s`;
  }
}

export class Timestamp extends CelObject {
  constructor(
    /** Since 1970. */
    readonly nanos: bigint,
    /** The offset that it was written with, which only `string()` shows. */
    readonly offsetMinutes: number = 0,
  ) {
    super();
  }

  get type(): Type {
    return TIMESTAMP;
  }

  get fraction(): bigint {
    return ((this.nanos % SECOND) + SECOND) % SECOND;
  }

  get seconds(): number {
    return Number((this.nanos - this.fraction) / SECOND);
  }

  equals(other: Value): boolean {
    return other instanceof Timestamp && other.nanos === this.nanos;
  }

  override toJson(): string {
    spend(300);
    const clock = new Date((this.seconds + this.offsetMinutes * 60) * 1000).toISOString().slice(0, -5);
    const fraction = `.${String(this.fraction).padStart(9, "0")}`.replace(/\.?0*$/, "");
    const minutes = Math.abs(this.offsetMinutes);
    const zone = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
    return clock + fraction + (minutes === 0 ? "Z" : (this.offsetMinutes < 0 ? "-" : "+") + zone);
  }
}

export function checkedTimestamp(nanos: bigint, offsetMinutes = 0): Timestamp | ErrorValue {
  const inRange = nanos >= FIRST_INSTANT && nanos < (LAST_SECOND + 1n) * SECOND;
  return inRange ? new Timestamp(nanos, offsetMinutes) : fail("timestamp overflow");
}

const NANOS_PER_UNIT = new Map([
  ["ns", 1],
  ["us", 1e3],
  ["µs", 1e3],
  ["μs", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
  ["m", 6e10],
  ["h", 3.6e12],
]);

/** Go's syntax: `1h30m`, `-1.5s`, `0`. */
export function parseDuration(text: string): Duration | undefined {
  const body = /^[+-]/.test(text) ? text.slice(1) : text;
  if (body === "") return undefined;
  if (body === "0") return new Duration(0n);
  const term = /(?=\.?\d)(\d*)(?:\.(\d*))?([^\d.]*)/y;
  let nanos = 0n;
  while (term.lastIndex < body.length) {
    spend(80);
    const [, padded = "", fraction = "", name = ""] = term.exec(body) ?? [];
    const unit = NANOS_PER_UNIT.get(name);
    const whole = padded.replace(/^0+/, "");
    if (unit === undefined || whole.length > 19) return undefined;
    const kept = fraction.slice(0, 18);
    nanos += BigInt(whole) * BigInt(unit) + BigInt(Math.trunc(Number(kept) * (unit / 10 ** kept.length)));
  }
  if (text.startsWith("-")) nanos = -nanos;
  return fitsInt64(nanos) ? new Duration(nanos) : undefined;
}

const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;

/** RFC 3339 with Go's allowances: a one-digit hour, a comma before the fraction, and offsets up to 24:60. */
export function parseTimestamp(text: string): Timestamp | undefined {
  spend(300);
  const parts = RFC_3339.exec(text);
  if (!parts) return undefined;
  const part = (index: number): number => Number(parts[index] ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(part(1), part(2) - 1, part(3));
  if (date.getUTCMonth() !== part(2) - 1 || part(4) > 23 || part(9) > 24 || part(10) > 60) return undefined;
  const offset = (parts[8] === "-" ? -1 : 1) * (part(9) * 60 + part(10));
  const seconds = date.getTime() / 1000 + part(4) * 3600 + (part(5) - offset) * 60 + part(6);
  return new Timestamp(BigInt(seconds) * SECOND + BigInt((parts[7] ?? "").slice(0, 9).padEnd(9, "0")), offset);
}
