import { isDnsSubdomain, type k8s } from "@pratique/core";
import { between, format, portNumber, rfc1035Label } from "./formats.js";
import { matchConditions } from "./match-conditions.js";
import {
  all,
  each,
  exactlyOne,
  type Family,
  fields,
  must,
  oneOf,
  quote,
  ratcheting,
  required,
  type Rule,
  unique,
  uniqueNames,
} from "./rules.js";
import { labelSelector } from "./selectors.js";

const starAlone = must<readonly string[]>(
  (items) => items.length < 2 || !items.includes("*"),
  'can hold nothing beside "*"',
);

const notEmpty = must<string>(Boolean, "cannot be empty");

/** A wildcard may not come before a name that it covers. */
const distinctResources: Rule<readonly string[]> = (resources, at) => {
  if (resources.length > 1 && resources.includes("*/*")) at.error('can hold nothing beside "*/*"');
  const plain = resources.filter((name) => name !== "" && !name.includes("/"));
  if (plain.includes("*") && plain.at(-1) !== "*") at.error('can hold only subresources beside "*"');
  const seen = new Set<string>();
  resources.forEach((name, i) => {
    const slash = name.indexOf("/");
    const cover =
      slash === -1 ? undefined : [`${name.slice(0, slash)}/*`, `*${name.slice(slash)}`].find((one) => seen.has(one));
    if (cover) at.item(i).error(`${quote(name)} is covered by ${quote(cover)}: remove it`);
    seen.add(name);
  });
};

const rule = fields<k8s.RuleWithOperations>({
  operations: required(all(starAlone, each(oneOf("CREATE", "UPDATE", "DELETE", "CONNECT", "*")))),
  apiGroups: required(starAlone, 'is required; the core group is ""'),
  apiVersions: required(all(starAlone, each(notEmpty))),
  resources: required(all(each(notEmpty), distinctResources)),
  scope: oneOf("Cluster", "Namespaced", "*"),
});

const url = format(
  /^https:\/\/(?![^/]*%)[^\s/?#@]+(?<!:\d*[^\d\]:][^\]:]*)(\/[^?#]*)?\??#?$/i,
  "an https:// URL with a host, and without a user, query or fragment",
);

const servicePath = format(
  (path) =>
    path === "" ||
    path === "/" ||
    (path.startsWith("/") && path.slice(1).replace(/\/$/, "").split("/").every(isDnsSubdomain)),
  'a path such as "/validate", each part in lowercase letters, digits, "-" or "."',
);

const webhook = fields<k8s.MutatingWebhook>({
  name: required(
    format(
      (name) => isDnsSubdomain(name) && name.split(".").length > 2,
      'a domain name with at least three parts, such as "pods.example.com"',
    ),
  ),
  clientConfig: fields<k8s.WebhookClientConfig>(
    {
      url,
      service: fields<k8s.AdmissionregistrationServiceReference>(
        {
          port: portNumber,
          path: servicePath,
        },
        // The API server reports each under the other's path.
        must(({ name }) => name, "the Service's name is required", "namespace"),
        must(({ namespace }) => namespace, "the Service's namespace is required", "name"),
      ),
    },
    exactlyOne(["url", "service"]),
  ),
  rules: each(rule),
  admissionReviewVersions: required(
    all(
      each(rfc1035Label),
      unique,
      ratcheting(
        must((versions) => versions.includes("v1") || versions.includes("v1beta1"), "must include v1 or v1beta1"),
      ),
    ),
    "is required: set it to [v1]",
  ),
  sideEffects: required(ratcheting(oneOf("None", "NoneOnDryRun")), "is required: set it to None or NoneOnDryRun"),
  failurePolicy: oneOf("Fail", "Ignore"),
  matchPolicy: oneOf("Equivalent", "Exact"),
  reinvocationPolicy: oneOf("Never", "IfNeeded"),
  timeoutSeconds: between(1, 30),
  namespaceSelector: labelSelector,
  objectSelector: labelSelector,
  matchConditions,
});

const object = fields<k8s.MutatingWebhookConfiguration>({ webhooks: all(each(webhook), ratcheting(uniqueNames)) });

export const kinds: Family = { MutatingWebhookConfiguration: { object }, ValidatingWebhookConfiguration: { object } };
