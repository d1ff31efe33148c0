import { InputError } from "./errors.js";

/** What is wrong with an address, in the API server's words. */
type Fault = string;

const quote = (text: string): string => JSON.stringify(text);
const faultAt = (reason: string, rest: string): Fault => `${reason} (at ${quote(rest)})`;

/** An IPv4 or IPv6 address. Immutable. */
export class IpAddress {
  constructor(
    readonly family: 4 | 6,
    readonly value: bigint,
    /** What follows `%` in `fe80::1%eth0`. */
    readonly zone: string = "",
  ) {}

  /** As strict as the API server: no leading zeros, brackets or spaces. Throws an `InputError` in its words. */
  static parse(text: string): IpAddress {
    return orThrow(readAddress(text));
  }

  static tryParse(text: string): IpAddress | undefined {
    return orUndefined(readAddress(text));
  }

  get bitLength(): 32 | 128 {
    return this.family === 4 ? 32 : 128;
  }

  /** Whether it is IPv4 in IPv6's clothes, such as `::ffff:10.0.0.1`. */
  get isMapped(): boolean {
    return this.family === 6 && this.value >> 32n === 0xffffn;
  }

  /** The IPv4 address inside a mapped one; any other address as it is. */
  unmapped(): IpAddress {
    return this.isMapped ? new IpAddress(4, this.value & 0xffffffffn) : this;
  }

  equals(other: IpAddress): boolean {
    return this.family === other.family && this.value === other.value && this.zone === other.zone;
  }

  /** The canonical form, by RFC 5952. */
  toString(): string {
    if (this.family === 4) return [24n, 16n, 8n, 0n].map((shift) => (this.value >> shift) & 0xffn).join(".");
    const zone = this.zone && `%${this.zone}`;
    if (this.isMapped) return `::ffff:${this.unmapped().toString()}${zone}`;
    const groups = Array.from({ length: 8 }, (_, i) => ((this.value >> BigInt(112 - 16 * i)) & 0xffffn).toString(16));
    for (let run = 8; run >= 2; run--) {
      for (let start = 0; start + run <= 8; start++) {
        if (groups.slice(start, start + run).every((group) => group === "0")) {
          return `${groups.slice(0, start).join(":")}::${groups.slice(start + run).join(":")}${zone}`;
        }
      }
    }
    return groups.join(":") + zone;
  }
}

/** A range of addresses, such as `10.0.0.0/8`. Its address keeps any bits beyond the prefix. Immutable. */
export class Cidr {
  constructor(
    readonly address: IpAddress,
    readonly prefixLength: number,
  ) {}

  /** Throws an `InputError` in the API server's words. */
  static parse(text: string): Cidr {
    return orThrow(readCidr(text));
  }

  static tryParse(text: string): Cidr | undefined {
    return orUndefined(readCidr(text));
  }

  /** The same range, named by its first address. */
  masked(): Cidr {
    const { family, value, bitLength } = this.address;
    const hostBits = BigInt(bitLength - this.prefixLength);
    return new Cidr(new IpAddress(family, (value >> hostBits) << hostBits), this.prefixLength);
  }

  /** Never across families: call `unmapped()` first if `::ffff:10.0.0.1` is to count as `10.0.0.1`. */
  contains(address: IpAddress): boolean {
    const hostBits = BigInt(this.address.bitLength - this.prefixLength);
    return address.family === this.address.family && (address.value ^ this.address.value) >> hostBits === 0n;
  }

  containsCidr(other: Cidr): boolean {
    return this.prefixLength <= other.prefixLength && this.contains(other.address);
  }

  equals(other: Cidr): boolean {
    return this.prefixLength === other.prefixLength && this.address.equals(other.address);
  }

  toString(): string {
    return `${this.address.toString()}/${this.prefixLength}`;
  }
}

function orThrow<T extends object>(parsed: T | Fault): T {
  if (typeof parsed === "string") throw new InputError(parsed);
  return parsed;
}

function orUndefined<T extends object>(parsed: T | Fault): T | undefined {
  return typeof parsed === "string" ? undefined : parsed;
}

function readCidr(text: string): Cidr | Fault {
  const fault = (reason: string): Fault => `netip.ParsePrefix(${quote(text)}): ${reason}`;
  const slash = text.lastIndexOf("/");
  if (slash === -1) return fault("no '/'");
  const address = readAddress(text.slice(0, slash));
  if (typeof address === "string") return fault(address);
  if (address.zone !== "") return fault("IPv6 zones cannot be present in a prefix");
  const bits = text.slice(slash + 1);
  if (!/^(0|[1-9]\d{0,17})$/.test(bits)) return fault(`bad bits after slash: ${quote(bits)}`);
  return Number(bits) > address.bitLength ? fault("prefix length out of range") : new Cidr(address, Number(bits));
}

function readAddress(text: string): IpAddress | Fault {
  const mark = /[.:%]/.exec(text)?.[0];
  const percent = mark === ":" ? text.indexOf("%") : -1;
  const zone = percent === -1 ? "" : text.slice(percent + 1);
  let value: bigint | Fault;
  if (mark === ".") value = readDotted(text);
  else if (mark !== ":") value = mark === "%" ? "missing IPv6 address" : "unable to parse IP";
  else if (percent === -1) value = readGroups(text);
  else value = zone === "" ? "zone must be a non-empty string" : readGroups(text.slice(0, percent));
  return typeof value === "string"
    ? `ParseAddr(${quote(text)}): ${value}`
    : new IpAddress(mark === "." ? 4 : 6, value, zone);
}

function readDotted(text: string): bigint | Fault {
  let value = 0;
  for (let octet = 1, at = 0; ; octet++) {
    const digits = /^\d*/.exec(text.slice(at, at + 4))?.[0] ?? "";
    if (/^0\d/.test(digits)) return "IPv4 field has octet with leading zero";
    if (Number(digits) > 255) return "IPv4 field has value >255";
    at += digits.length;
    value = value * 256 + Number(digits);
    if (at === text.length) return octet === 4 ? BigInt(value) : "IPv4 address too short";
    if (text[at] !== ".") return faultAt("unexpected character", text.slice(at));
    if (digits === "" || at === text.length - 1) {
      return faultAt("IPv4 field must have at least one digit", text.slice(at));
    }
    if (octet === 4) return "IPv4 address too long";
    at++;
  }
}

function readGroups(text: string): bigint | Fault {
  const groups: bigint[] = [];
  let gap = text.startsWith("::") ? 0 : undefined;
  let rest = gap === 0 ? text.slice(2) : text;
  while (rest !== "" && groups.length < 8) {
    const digits = /^[\da-f]{0,5}/i.exec(rest)?.[0] ?? "";
    if (digits.length > 4) return faultAt("each group must have 4 or less digits", rest);
    if (digits === "") return faultAt("each colon-separated field must have at least one digit", rest);
    if (rest[digits.length] === ".") {
      if (gap === undefined && groups.length !== 6) {
        return faultAt("embedded IPv4 address must replace the final 2 fields of the address", rest);
      }
      if (groups.length > 6)
        return faultAt("too many hex fields to fit an embedded IPv4 at the end of the address", rest);
      const dotted = readDotted(rest);
      if (typeof dotted === "string") return dotted;
      groups.push(dotted >> 16n, dotted & 0xffffn);
      rest = "";
      break;
    }
    groups.push(BigInt(`0x${digits}`));
    rest = rest.slice(digits.length);
    if (rest === "") break;
    if (!rest.startsWith(":")) return faultAt("unexpected character, want colon", rest);
    if (rest === ":") return faultAt("colon must be followed by more characters", rest);
    rest = rest.slice(1);
    if (rest.startsWith(":")) {
      if (gap !== undefined) return faultAt("multiple :: in address", rest);
      gap = groups.length;
      rest = rest.slice(1);
    }
  }
  if (rest !== "") return faultAt("trailing garbage after address", rest);
  if (gap === undefined && groups.length < 8) return "address string too short";
  if (gap !== undefined && groups.length === 8) return "the :: must expand to at least one field of zeros";
  groups.splice(gap ?? 0, 0, ...Array<bigint>(8 - groups.length).fill(0n));
  return groups.reduce((value, group) => (value << 16n) | group, 0n);
}
