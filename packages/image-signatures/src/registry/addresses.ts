import { BlockList, isIP } from "node:net";

function isIn(host: string, v4: [string, number], v6: [string, number]): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  if (!isIP(address)) return false;
  const ranges = new BlockList();
  ranges.addSubnet(...v4, "ipv4");
  ranges.addSubnet(...v6, "ipv6");
  return ranges.check(address, isIP(address) === 4 ? "ipv4" : "ipv6");
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || isIn(host, ["127.0.0.0", 8], ["::1", 128]);
}

/** Also the other spellings that lead to this machine. They are reason to refuse, but not to allow plain HTTP. */
export function isThisMachine(host: string): boolean {
  return isLoopback(host) || /(^|\.)localhost\.?$/.test(host) || isIn(host, ["0.0.0.0", 8], ["::", 128]);
}

/** Clouds keep their metadata services there, and a Pod's author chooses which registry is asked. */
export function isLinkLocal(host: string): boolean {
  return isIn(host, ["169.254.0.0", 16], ["fe80::", 10]);
}
