import { BlockList, isIP } from "node:net";

export type Variables = Readonly<Record<string, string | undefined>>;

const NEVER_PROXIED = ["localhost", "127.0.0.0/8", "::1"];

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` choose for a server, by the rules that kubectl has from Go. */
export function proxyFromVariables(server: URL, env: Variables): string | undefined {
  const read = (name: string): string | undefined => [env[name], env[name.toLowerCase()]].find(Boolean);
  const isSecure = server.protocol === "https:";
  const proxy = read(isSecure ? "HTTPS_PROXY" : "HTTP_PROXY");
  if (proxy === undefined) return undefined;
  const host = server.hostname.replace(/^\[|\]$/g, "");
  const port = server.port || (isSecure ? "443" : "80");
  const exempt = [...NEVER_PROXIED, ...(read("NO_PROXY") ?? "").toLowerCase().split(",")];
  if (exempt.some((pattern) => covers(pattern.trim(), host, port))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

function covers(pattern: string, host: string, port: string): boolean {
  if (pattern === "*") return true;
  const [address = "", bits] = pattern.split("/");
  if (bits !== undefined) return isInRange(host, address, Number(bits));
  const hasPort = !isIP(pattern) && pattern.endsWith(`:${port}`);
  const name = (hasPort ? pattern.slice(0, -port.length - 1) : pattern).replace(/^\[|\]$|^\*(?=\.)/g, "");
  if (name === "" || isIP(host)) return isInRange(host, name, isIP(name) === 4 ? 32 : 128);
  return name.startsWith(".") ? host.endsWith(name) : host === name || host.endsWith(`.${name}`);
}

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");

function isInRange(host: string, address: string, bits: number): boolean {
  const version = isIP(address);
  const isRange = Number.isInteger(bits) && bits >= 0 && bits <= (version === 4 ? 32 : 128);
  // An IPv4 range also holds the IPv6 spellings of its addresses, but `::/0` holds no IPv4 address.
  if (version === 0 || isIP(host) < version || !isRange) return false;
  const range = new BlockList();
  range.addSubnet(address, bits, familyOf(address));
  return range.check(host, familyOf(host));
}
