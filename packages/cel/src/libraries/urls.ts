import { getOwn, setOwn } from "@pratique/core";
import { Range } from "../estimate/range.js";
import { func, method, type Library } from "../library.js";
import { spend } from "../meter.js";
import { BOOL, libraryType, listOf, mapOf, STRING, type Type } from "../values/types.js";
import { CelObject, ErrorValue, fail, NO_SUCH_OVERLOAD, type ValueOrError, type Value } from "../values/value.js";
import { PER_CHARACTER, REWRITING } from "./costs.js";
import { parseUrl, percentDecode, requestUriFault, type UrlParts } from "./url-syntax.js";

const URL_TYPE = libraryType("kubernetes.URL", {
  estimateEquality: (_left, { size }) => new Range(1n, size === Range.UNKNOWN ? 1n : size.max).scaled(PER_CHARACTER),
});

class Url extends CelObject {
  constructor(readonly parts: UrlParts) {
    super();
  }

  get type(): Type {
    return URL_TYPE;
  }

  equals(other: Value): boolean | ErrorValue {
    return other instanceof Url ? other.toJson() === this.toJson() : NO_SUCH_OVERLOAD;
  }

  override toJson(): string {
    const { scheme, user, host, escapedPath, opaque, query, fragment } = this.parts;
    const authority = user === undefined ? host : `${user}@${host}`;
    const text = [
      scheme && `${scheme}:`,
      authority && `//${authority}`,
      opaque,
      escapedPath,
      query === undefined ? "" : `?${query}`,
      fragment && `#${fragment}`,
    ].join("");
    spend(text.length);
    return text;
  }
}

function toUrl(text: string): ValueOrError {
  const parts = parseUrl(text);
  return parts instanceof ErrorValue
    ? fail(`URL parse error during conversion from string: ${parts.message}`)
    : new Url(parts);
}

const isUrl = (text: string): boolean => requestUriFault(text) === undefined;

function hostAndPort({ parts: { host } }: Url): { name: string; port: string } {
  spend(host.length);
  const colon = host.lastIndexOf(":");
  const hasPort = colon !== -1 && /^\d*$/.test(host.slice(colon + 1));
  const name = hasPort ? host.slice(0, colon) : host;
  return {
    name: name.startsWith("[") && name.endsWith("]") ? name.slice(1, -1) : name,
    port: hasPort ? host.slice(colon + 1) : "",
  };
}

/** Pairs that are malformed, or have a semicolon, are dropped. */
function queryOf({ parts: { query = "" } }: Url): Value {
  spend(query.length * 32);
  const values: Record<string, string[]> = {};
  for (const pair of query.replaceAll("+", " ").split("&")) {
    const [name = ""] = pair.split("=", 1);
    const [key, value] = [percentDecode(name), percentDecode(pair.slice(name.length + 1))];
    if (pair === "" || pair.includes(";") || key === undefined || value === undefined) continue;
    if (getOwn(values, key)?.push(value) === undefined) setOwn(values, key, [value]);
  }
  return values;
}

export const urlsLibrary: Library = {
  overloads: [
    func("url", [STRING], URL_TYPE, toUrl, REWRITING),
    func("isURL", [STRING], BOOL, isUrl),
    method("getScheme", [URL_TYPE], STRING, ({ parts }: Url) => parts.scheme),
    method("getHost", [URL_TYPE], STRING, ({ parts }: Url) => parts.host),
    method("getHostname", [URL_TYPE], STRING, (url: Url) => hostAndPort(url).name),
    method("getPort", [URL_TYPE], STRING, (url: Url) => hostAndPort(url).port),
    method("getEscapedPath", [URL_TYPE], STRING, ({ parts }: Url) => parts.escapedPath),
    method("getQuery", [URL_TYPE], mapOf(STRING, listOf(STRING)), queryOf),
  ],
};
