import { Cidr, IpAddress } from "@pratique/core";

/** A CIDR, or an address as the range of itself alone. IPv4 that is written as IPv6 is the IPv4 that it reaches. */
export function parseRange(text: string): Cidr | undefined {
  const trimmed = text.trim();
  const address = IpAddress.tryParse(trimmed);
  const range = address ? new Cidr(address, address.bitLength) : Cidr.tryParse(trimmed);
  if (range?.address.zone !== "") return undefined;
  const isMapped = range.address.isMapped && range.prefixLength >= 96;
  return isMapped ? new Cidr(range.address.unmapped(), range.prefixLength - 96) : range;
}
