import { IpAddress } from "@pratique/core";
import { attempt } from "../library.js";
import { spend } from "../meter.js";
import { quote } from "../values/text.js";
import { ErrorValue, fail } from "../values/value.js";

/** A URL as Go's `net/url` reads it, which differs from the WHATWG's in much: it normalises next to nothing. */
export interface UrlParts {
  scheme: string;
  user: string | undefined;
  /** Decoded, with its port. */
  host: string;
  escapedPath: string;
  /** What follows the colon of a URL with no path, such as `mailto:a@b`. */
  opaque: string;
  query: string | undefined;
  fragment: string;
}

const badEscapeIn = (text: string): string | undefined => /%(?![\da-f]{2})[^]{0,2}/i.exec(text)?.[0];

/** One character for each byte. */
const decodeToBytes = (text: string): string =>
  Buffer.from(text)
    .toString("latin1")
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => {
      spend(20);
      return String.fromCharCode(parseInt(hex, 16));
    });

/** Undefined if an escape is malformed. */
export function percentDecode(text: string): string | undefined {
  if (!text.includes("%")) return text;
  return badEscapeIn(text) === undefined ? Buffer.from(decodeToBytes(text), "latin1").toString() : undefined;
}

/** A path is kept as it was written, unless it has a character that should have been escaped. */
function escapePath(path: string): string {
  if (/^[\w.~$&+,/:;=@!'()*[\]%-]*$/.test(path)) return path;
  spend(Buffer.byteLength(path) * 30);
  return decodeToBytes(path).replace(
    /[^\w.~$&+,/:;=@-]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`,
  );
}

function escapeFault(text: string): string | undefined {
  const escape = badEscapeIn(text);
  return escape === undefined ? undefined : `invalid URL escape ${quote(escape)}`;
}

function characterFault(name: string): string | undefined {
  // Only what is not ASCII may be escaped, and the percent sign before a zone.
  const bad = /%(?!25|[89a-f][\da-f])[^]{0,2}|[ #/?@\\^`{|}]/i.exec(name)?.[0];
  if (bad === undefined) return undefined;
  return bad.startsWith("%") ? `invalid URL escape ${quote(bad)}` : `invalid character ${quote(bad)} in host name`;
}

function literalFault(literal: string): string | undefined {
  const address = attempt(() => IpAddress.parse(percentDecode(literal) ?? literal), "invalid host: ");
  return address instanceof ErrorValue ? address.message : address.family === 4 ? "invalid IP-literal" : undefined;
}

function hostFault(host: string): string | undefined {
  const bracketed = host.startsWith("[");
  if (bracketed && !host.includes("]")) return "missing ']' in host";
  const portAt = bracketed ? host.lastIndexOf("]") + 1 : host.lastIndexOf(":");
  const port = portAt === -1 ? "" : host.slice(portAt);
  if (!/^(:\d*)?$/.test(port)) return `invalid port ${quote(port)} after host`;
  return characterFault(host) ?? (bracketed ? literalFault(host.slice(1, portAt - 1)) : undefined);
}

/** `asRequest` demands a scheme or an absolute path, and knows no fragment. */
function split(text: string, asRequest: boolean): UrlParts | string {
  spend(250 + text.length);
  if (/[^ -~\x80-\uffff]/.test(text)) return "net/url: invalid control character in URL";
  if (text === "") return "empty url";
  if (text.startsWith(":")) return "missing protocol scheme";
  const [, scheme = "", rest = "", query] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?([^]*))?$/i.exec(text) ?? [];
  const parts: UrlParts = {
    scheme: scheme.toLowerCase(),
    user: undefined,
    host: "",
    escapedPath: "",
    opaque: "",
    query,
    fragment: "",
  };
  if (text === "*") return { ...parts, escapedPath: text };
  if (!rest.startsWith("/")) return scheme === "" ? "invalid URI for request" : { ...parts, opaque: rest };

  const hasAuthority = rest.startsWith("//") && (scheme !== "" || (!asRequest && !rest.startsWith("///")));
  const [, authority = "", path = rest] = (hasAuthority ? /^\/\/([^/]*)([^]*)$/.exec(rest) : null) ?? [];
  const at = authority.lastIndexOf("@");
  // Whatever stands before an IPv6 literal is dropped.
  const host = authority.slice(Math.max(at + 1, authority.lastIndexOf("[")));
  const user = at === -1 ? undefined : authority.slice(0, at);
  const userFault = /^[\w.:~!$&'()*+,;=%@-]*$/.test(user ?? "") ? escapeFault(user ?? "") : "net/url: invalid userinfo";
  return (
    hostFault(host) ??
    userFault ??
    escapeFault(path) ?? { ...parts, user, host: percentDecode(host) ?? host, escapedPath: escapePath(path) }
  );
}

const refusal = (text: string, reason: string): ErrorValue => fail(`parse ${quote(text)}: ${reason}`);

/** Why this could not be the target of an HTTP request, or undefined if it could. */
export function requestUriFault(text: string): ErrorValue | undefined {
  const parts = split(text, true);
  return typeof parts === "string" ? refusal(text, parts) : undefined;
}

export function parseUrl(text: string): UrlParts | ErrorValue {
  const fault = requestUriFault(text);
  if (fault instanceof ErrorValue) return fault;
  const [address = ""] = text.split("#", 1);
  const parts = split(address, false);
  if (typeof parts === "string") return refusal(address, parts);
  const fragment = text.slice(address.length + 1);
  const fragmentFault = escapeFault(fragment);
  return fragmentFault === undefined ? { ...parts, fragment } : refusal(text, fragmentFault);
}
