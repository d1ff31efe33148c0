import { Cidr, IpAddress } from "@pratique/core";
import { quote, type Rule } from "./rules.js";

/** Older fields take leading zeros, and read them as decimal. */
const withoutLeadingZeros = (text: string): string => text.replace(/(?<=^|[.:/])0+(?=\d+(?:[./]|$))/g, "");

export function parseAddress(text: string): IpAddress | undefined {
  const address = IpAddress.tryParse(text) ?? IpAddress.tryParse(withoutLeadingZeros(text));
  return address?.zone === "" ? address.unmapped() : undefined;
}

export const parseCidr = (text: string): Cidr | undefined =>
  Cidr.tryParse(text) ?? Cidr.tryParse(withoutLeadingZeros(text));

export const isInRange = (address: IpAddress, ...ranges: string[]): boolean =>
  ranges.some((range) => Cidr.parse(range).contains(address));

export const ipAddress: Rule<string> = (text, at) => {
  const usual = parseAddress(text)?.toString();
  if (!usual) at.error(`${quote(text)} must be an IP address, such as 10.1.2.3 or 2001:db8::1`);
  else if (usual !== text) at.warn(`write ${quote(text)} as ${quote(usual)}, which every program reads the same way`);
};

/** An address that traffic can be sent to from another host. */
export const routableAddress: Rule<string> = (text, at) => {
  ipAddress(text, at);
  const address = parseAddress(text);
  if (!address) return;
  if (address.value === 0n) at.error(`${text} is the unspecified address: give a real one`);
  else if (isInRange(address, "127.0.0.0/8", "::1/128")) at.error(`${text} is a loopback address: give a routable one`);
  else if (isInRange(address, "169.254.0.0/16", "224.0.0.0/24", "fe80::/10", "ff02::/16"))
    at.error(`${text} is a link-local address: give a routable one`);
};

export const cidr: Rule<string> = (text, at) => {
  const range = parseCidr(text);
  if (!range) {
    const single = parseAddress(text);
    const example = single ? `${text}/${single.bitLength}` : "10.1.0.0/16";
    at.error(`${quote(text)} must be a range with its prefix length, such as ${example}`);
  } else if (range.address.isMapped) at.warn(`write ${quote(text)} as an IPv4 range`);
  else if (range.masked().toString() !== text)
    at.warn(`${quote(text)} is taken as ${range.masked().toString()}: write that`);
};
