import { type LabelSelector, NAMESPACE_NAME_LABEL } from "@pratique/core";
import { matchesKey, quoteRegex } from "../patterns.js";
import { METADATA_FIELDS, type MetadataEntry, type MetadataField } from "../schema/metadata.js";
import type { Action, RuleSpec } from "../schema/tenant.js";
import type { AdditionalMetadata, DeprecatedSpec } from "./deprecated-schema.js";
import { keyPatternFor } from "./regexes.js";
import { withOurTemplates } from "./renaming.js";

/** A rule, and the field of Capsule's spec that it stands for. */
export interface Rewritten {
  field: string;
  rule: RuleSpec;
}

type KeyRules = NonNullable<MetadataEntry["labels"]>;
type Kinds = Pick<MetadataEntry, "apiGroups" | "kinds">[];
type Forbidding = Pick<NonNullable<DeprecatedSpec["serviceOptions"]>, "forbiddenLabels" | "forbiddenAnnotations">;

const NAMESPACES: Kinds = [{ kinds: ["Namespace"] }];
const SERVICES: Kinds = [{ kinds: ["Service"] }];
const SERVICES_AND_SLICES: Kinds = [...SERVICES, { apiGroups: ["discovery.k8s.io/v1"], kinds: ["EndpointSlice"] }];
const ANY_VALUE = { values: [{ exp: ".*" }] };

export function metadataRules(spec: DeprecatedSpec): Rewritten[] {
  const { namespaceOptions = {}, serviceOptions = {}, podOptions = {} } = spec;
  const { requiredMetadata, additionalMetadata, additionalMetadataList = [] } = namespaceOptions;
  const required = (keyRule: (exp: string) => KeyRules[string]) => (field: MetadataField) =>
    mapValues(requiredMetadata?.[field], keyRule);
  const isForbidden = forbidding(namespaceOptions);
  return [
    ...rule(
      "namespaceOptions.requiredMetadata",
      "allow",
      NAMESPACES,
      required(() => ({ required: true })),
    ),
    ...rule(
      "namespaceOptions.requiredMetadata",
      "deny",
      NAMESPACES,
      required((exp) => ({ values: [{ exp: exp || ".*", negate: true }] })),
    ),
    ...rule("namespaceOptions", "deny", NAMESPACES, (field) => forbiddenKeys(namespaceOptions, field), {
      audience: [{ kind: "Custom", name: "CapsuleUser" }],
    }),
    // The API server writes this label, whoever asks.
    ...rule("namespaceOptions", "allow", NAMESPACES, (field): KeyRules =>
      field === "labels" && isForbidden(field, NAMESPACE_NAME_LABEL) ? { [NAMESPACE_NAME_LABEL]: ANY_VALUE } : {},
    ),
    // In Capsule the first value for a key wins, and in rules the last.
    ...additionalMetadataList
      .flatMap((entry, i) =>
        managed(`namespaceOptions.additionalMetadataList[${i}]`, NAMESPACES, entry, namespaceOptions),
      )
      .reverse(),
    ...managed("namespaceOptions.additionalMetadata", NAMESPACES, additionalMetadata, namespaceOptions),
    ...rule("serviceOptions", "deny", SERVICES, (field) => forbiddenKeys(serviceOptions, field)),
    ...managed(
      "serviceOptions.additionalMetadata",
      SERVICES_AND_SLICES,
      serviceOptions.additionalMetadata,
      serviceOptions,
    ),
    ...managed("podOptions.additionalMetadata", [{ kinds: ["Pod"] }], podOptions.additionalMetadata, {}),
  ];
}

/** A key that is both managed and forbidden passes with its managed value. */
function managed(
  source: string,
  kinds: Kinds,
  given: (AdditionalMetadata & { namespaceSelector?: LabelSelector }) | undefined,
  options: Forbidding,
): Rewritten[] {
  const isForbidden = forbidding(options);
  const keys = (field: MetadataField): KeyRules =>
    mapValues(withOurTemplates(given?.[field]), (value, key) => ({
      managed: value,
      ...(isForbidden(field, key) && { values: [{ exact: [value] }] }),
    }));
  return rule(source, "allow", kinds, keys, given?.namespaceSelector && { namespaceSelector: given.namespaceSelector });
}

function forbiddenKeys(options: Forbidding, field: MetadataField): KeyRules {
  const { denied = [], deniedRegex } = options[field === "labels" ? "forbiddenLabels" : "forbiddenAnnotations"] ?? {};
  const keys = [...denied.map(quoteRegex), ...(deniedRegex ? [keyPatternFor(deniedRegex)] : [])];
  return Object.fromEntries(keys.map((key) => [key, ANY_VALUE]));
}

function forbidding(options: Forbidding): (field: MetadataField, key: string) => boolean {
  return (field, key) => Object.keys(forbiddenKeys(options, field)).some((pattern) => matchesKey(pattern)(key));
}

function rule(
  field: string,
  action: Action,
  kinds: Kinds,
  keysOf: (field: MetadataField) => KeyRules,
  scope?: Pick<RuleSpec, "audience" | "namespaceSelector">,
): Rewritten[] {
  const keys = METADATA_FIELDS.map((one) => [one, keysOf(one)] as const).filter(
    ([, one]) => Object.keys(one).length > 0,
  );
  if (keys.length === 0) return [];
  const metadata = kinds.map((entry) => ({ ...entry, ...Object.fromEntries(keys) }));
  return [{ field, rule: { ...scope, enforce: { action, metadata } } }];
}

function mapValues(
  given: Record<string, string> = {},
  keyRule: (value: string, key: string) => KeyRules[string],
): KeyRules {
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [key, keyRule(value, key)]));
}
