import { formatFaults } from "@pratique/cel";
import type { k8s } from "@pratique/core";
import { forbidden, invalid, required, type Violation } from "../violations.js";
import { checkChoice, checkDnsLabel } from "./name-checks.js";
import type { Definition } from "./read.js";

// The API server spells these as an older version of the API did.
const CLIENT = "spec.conversion.webhookClientConfig";
const REVIEW_VERSIONS = "spec.conversion.conversionReviewVersions";

/** The parts of a URL, as RFC 3986 splits them. */
const URL_PARTS = /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/(?:([^/?#]*)@)?([^/?#]*))?[^?#]*(?:\?([^#]*))?(?:#(.*))?$/is;

export function* checkConversion({ conversion, preserveUnknownFields }: Definition["spec"]): Generator<Violation> {
  if (!conversion) return;
  const { strategy, webhook } = conversion;
  const { clientConfig, conversionReviewVersions } = webhook ?? {};
  const reviewVersions = conversionReviewVersions ?? [];
  yield* checkChoice(strategy, "spec.conversion.strategy", ["None", "Webhook"]);
  if (preserveUnknownFields && strategy !== "None") {
    yield invalid("spec.conversion.strategy", strategy, "must be None if spec.preserveUnknownFields is true");
  }
  if (strategy !== "Webhook") {
    const detail = "should not be set when strategy is not set to Webhook";
    if (clientConfig) yield forbidden(CLIENT, detail);
    if (reviewVersions.length > 0) yield forbidden(REVIEW_VERSIONS, detail);
    return;
  }

  const { url, service } = clientConfig ?? {};
  if (!clientConfig) yield required(CLIENT, "required when strategy is set to Webhook");
  else if (url !== undefined && !service) yield* checkUrl(url, `${CLIENT}.url`);
  else if (service && url === undefined) yield* checkService(service, `${CLIENT}.service`);
  else yield required(CLIENT, "exactly one of url or service is required");

  const seen = new Set<string>();
  for (const [i, version] of reviewVersions.entries()) {
    const path = `${REVIEW_VERSIONS}[${i}]`;
    yield* seen.has(version) ? [invalid(path, version, "duplicate version")] : checkDnsLabel(version, path);
    seen.add(version);
  }
  if (seen.size === 0) yield required(REVIEW_VERSIONS);
  else if (!seen.has("v1") && !seen.has("v1beta1")) {
    yield invalid(REVIEW_VERSIONS, reviewVersions, "must include at least one of v1, v1beta1");
  }
}

function* checkUrl(url: string, path: string): Generator<Violation> {
  const form = "desired format: https://host[/path]";
  const [, scheme = "", user, host = "", query, fragment] = URL_PARTS.exec(url) ?? [];
  if (host && !URL.canParse(url)) yield required(path, `url must be a valid URL; ${form}`);
  if (scheme.toLowerCase() !== "https") yield invalid(path, scheme, `'https' is the only allowed URL scheme; ${form}`);
  if (!host) yield invalid(path, host, `host must be specified; ${form}`);
  // The value may hold a password, so it is not repeated.
  if (user !== undefined) yield invalid(path, undefined, "user information is not permitted in the URL");
  if (fragment) yield invalid(path, fragment, "fragments are not permitted in the URL");
  if (query) yield invalid(path, query, "query parameters are not permitted in the URL");
}

function* checkService(service: k8s.ApiextensionsServiceReference, at: string): Generator<Violation> {
  const { name, namespace, port = 443, path = "" } = service;
  // The API server names the wrong one of these two.
  if (namespace === "") yield required(`${at}.name`, "the service needs a name and a namespace");
  if (name === "") yield required(`${at}.namespace`, "the service needs a name and a namespace");
  if (port < 1 || port > 65_535)
    yield invalid(`${at}.port`, port, "port is not valid: must be between 1 and 65535, inclusive");
  if (path === "" || path === "/") return;
  if (!path.startsWith("/")) yield invalid(`${at}.path`, path, "must start with a '/'");
  for (const [i, segment] of path.slice(1).replace(/\/$/, "").split("/").entries()) {
    const faults =
      segment === "" ? [" may not be empty"] : formatFaults("dns1123Subdomain", segment).map((fault) => `: ${fault}`);
    for (const fault of faults) yield invalid(`${at}.path`, path, `segment[${i}]${fault}`);
  }
}
