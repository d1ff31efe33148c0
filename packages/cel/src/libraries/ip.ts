import { Cidr, IpAddress } from "@pratique/core";
import { attempt, func, method, readingOnce, typesNamed, type Library } from "../library.js";
import { spend } from "../meter.js";
import { quote } from "../values/text.js";
import { BOOL, INT, STRING, Type } from "../values/types.js";
import { CelObject, ErrorValue, fail, NO_SUCH_OVERLOAD, type ValueOrError, type Value } from "../values/value.js";
import { FLAT_EQUALITY, scanning } from "./costs.js";

export const IP = new Type("opaque", "net.IP", [], FLAT_EQUALITY);

/** What reading or writing an address takes from the meter. */
export const ADDRESS_STEPS = 400;

export class IpValue extends CelObject {
  constructor(readonly address: IpAddress) {
    super();
  }

  get type(): Type {
    return IP;
  }

  equals(other: Value): boolean | ErrorValue {
    return other instanceof IpValue ? this.address.equals(other.address) : NO_SUCH_OVERLOAD;
  }

  override size(): number {
    return this.address.bitLength / 8;
  }

  override toJson(): string {
    spend(ADDRESS_STEPS);
    return this.address.toString();
  }
}

export const mappedIsRefused = (text: string): string => `IPv4-mapped IPv6 address ${quote(text)} is not allowed`;

export function toIp(text: string): IpValue | ErrorValue {
  spend(ADDRESS_STEPS);
  const address =
    IpAddress.tryParse(text) ??
    attempt(() => IpAddress.parse(text), `IP Address ${quote(text)} parse error during conversion from string: `);
  if (address instanceof ErrorValue) return address;
  if (address.zone !== "") return fail(`IP address ${quote(text)} with zone value is not allowed`);
  return address.isMapped ? fail(mappedIsRefused(text)) : new IpValue(address);
}

function isCanonical(text: string): ValueOrError {
  const ip = toIp(text);
  return ip instanceof ErrorValue ? ip : ip.toJson() === text;
}

function within(...ranges: string[]): (ip: IpValue) => boolean {
  let parsed: Cidr[] | undefined;
  return ({ address }) =>
    (parsed ??= ranges.map((range) => Cidr.parse(range))).some((range) => range.contains(address));
}

const UNSPECIFIED = ["0.0.0.0/32", "::/128"];
const LOOPBACK = ["127.0.0.0/8", "::1/128"];
const LINK_LOCAL = ["169.254.0.0/16", "fe80::/10"];
const isSpecial = within(...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, "224.0.0.0/4", "ff00::/8", "255.255.255.255/32");

/** In IPv6, four bits of flags stand between the multicast prefix and the scope. */
function isLinkLocalMulticast({ address: { family, value } }: IpValue): boolean {
  return family === 4 ? value >> 8n === 0xe00000n : ((value >> 112n) & 0xff0fn) === 0xff02n;
}

export const ipLibrary: Library = {
  findType: typesNamed(IP),
  overloads: [
    func("ip", [STRING], IP, toIp, { ...scanning(), specialize: readingOnce(toIp) }),
    func(
      "isIP",
      [STRING],
      BOOL,
      (text: string) => IpAddress.tryParse(text) !== undefined && toIp(text) instanceof IpValue,
      scanning(),
    ),
    func("ip.isCanonical", [STRING], BOOL, isCanonical, scanning(2)),
    func("string", [IP], STRING, (ip: IpValue) => ip.toJson()),
    method("family", [IP], INT, ({ address }: IpValue) => address.family),
    method("isUnspecified", [IP], BOOL, within(...UNSPECIFIED)),
    method("isLoopback", [IP], BOOL, within(...LOOPBACK)),
    method("isLinkLocalMulticast", [IP], BOOL, isLinkLocalMulticast),
    method("isLinkLocalUnicast", [IP], BOOL, within(...LINK_LOCAL)),
    method("isGlobalUnicast", [IP], BOOL, (ip: IpValue) => !isSpecial(ip)),
  ],
};
