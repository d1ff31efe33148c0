import { Cidr } from "@pratique/core";
import { Range } from "../estimate/range.js";
import { attempt, func, method, readingOnce, typesNamed, type Costs, type Library, type Overload } from "../library.js";
import { spend } from "../meter.js";
import { BOOL, INT, STRING, Type } from "../values/types.js";
import { CelObject, ErrorValue, fail, NO_SUCH_OVERLOAD, type ValueOrError, type Value } from "../values/value.js";
import { FLAT_EQUALITY, PER_CHARACTER, scanCost, scanning } from "./costs.js";
import { ADDRESS_STEPS, IP, IpValue, mappedIsRefused, toIp } from "./ip.js";

const CIDR = new Type("opaque", "net.CIDR", [], FLAT_EQUALITY);

class CidrValue extends CelObject {
  constructor(readonly range: Cidr) {
    super();
  }

  get type(): Type {
    return CIDR;
  }

  equals(other: Value): boolean | ErrorValue {
    return other instanceof CidrValue ? this.range.equals(other.range) : NO_SUCH_OVERLOAD;
  }

  override size(): number {
    return Math.ceil(this.range.prefixLength / 8);
  }

  override toJson(): string {
    spend(ADDRESS_STEPS);
    return this.range.toString();
  }
}

const PARSE_ERROR = "network address parse error during conversion from string: ";

function toCidr(text: string): CidrValue | ErrorValue {
  spend(ADDRESS_STEPS);
  // The API server does say it twice.
  const range = attempt(() => Cidr.parse(text), PARSE_ERROR + PARSE_ERROR);
  if (range instanceof ErrorValue) return range;
  return range.address.isMapped ? fail(PARSE_ERROR + mappedIsRefused(text)) : new CidrValue(range);
}

function isCidr(text: string): boolean {
  spend(ADDRESS_STEPS);
  return Cidr.tryParse(text)?.address.isMapped === false;
}

function containsIp({ range }: CidrValue, other: IpValue | string): ValueOrError {
  const ip = typeof other === "string" ? toIp(other) : other;
  return ip instanceof ErrorValue ? NO_SUCH_OVERLOAD : range.contains(ip.address);
}

function containsCidr({ range }: CidrValue, other: CidrValue | string): ValueOrError {
  const inner = typeof other === "string" ? toCidr(other) : other;
  return inner instanceof ErrorValue ? inner : range.containsCidr(inner.range);
}

/** A test that takes a value or its text. Parsing the text is charged only if the checker knew that it is text. */
function containment(
  name: string,
  type: Type,
  run: Overload["run"],
  estimate: Range,
  cost: NonNullable<Costs["cost"]>,
): Overload[] {
  return [
    method(name, [CIDR, STRING], BOOL, run, {
      cost: (operands, result) => cost(operands, result) + scanCost(operands[1]),
      dynamicCost: cost,
      estimate: (_range, text) => ({ cost: estimate.plus(text.size.scaled(PER_CHARACTER)) }),
    }),
    method(name, [CIDR, type], BOOL, run, { cost, estimate: () => ({ cost: estimate }) }),
  ];
}

export const cidrLibrary: Library = {
  findType: typesNamed(CIDR),
  overloads: [
    func("cidr", [STRING], CIDR, toCidr, { ...scanning(), specialize: readingOnce(toCidr) }),
    func("isCIDR", [STRING], BOOL, isCidr, scanning()),
    func("string", [CIDR], STRING, (cidr: CidrValue) => cidr.toJson()),
    method("ip", [CIDR], IP, ({ range }: CidrValue) => new IpValue(range.address)),
    method("prefixLength", [CIDR], INT, ({ range }: CidrValue) => range.prefixLength),
    method("masked", [CIDR], CIDR, ({ range }: CidrValue) => new CidrValue(range.masked())),
    // The estimates are the same sums for prefixes of 4 and of 16 bytes.
    ...containment("containsIP", IP, containsIp, new Range(1n, 4n), ([range]) => scanCost(range, 2)),
    ...containment(
      "containsCIDR",
      CIDR,
      containsCidr,
      new Range(3n, 7n),
      ([range]) => scanCost(range, 2) + scanCost(range) + 1,
    ),
  ],
};
