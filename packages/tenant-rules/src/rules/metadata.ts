import { apiVersionOf, getOwn, type GroupVersionKind, isNamespaceKind, type KubeObject, setOwn } from "@pratique/core";
import { BINDING_LABEL, CAPSULE_TENANT_LABEL, OWNER_PROMOTION_LABEL, PROMOTION_LABEL, TENANT_LABEL } from "../names.js";
import { matchesGlob, matchesKey, type TextTest } from "../patterns.js";
import type { Report } from "../report.js";
import { METADATA_FIELDS, type MetadataEntry, type MetadataField } from "../schema/metadata.js";
import type { Action } from "../schema/tenant.js";
import { type Clause, clauseMaker, decisiveFor, judge, matcherItem, whatIsAllowed } from "./clauses.js";

/** What one rule says of one key, or pattern of keys, on some kinds. */
export interface KeyPolicy {
  rule: string;
  entry: MetadataEntry;
  covers(kind: GroupVersionKind): boolean;
  field: MetadataField;
  key: string;
  matchesKey: TextTest;
  isRequired: boolean;
  clauses: Clause<string>[];
  default: string | undefined;
  managed: string | undefined;
}

const INVISIBLE_LABELS = new Set([
  TENANT_LABEL,
  CAPSULE_TENANT_LABEL,
  BINDING_LABEL,
  PROMOTION_LABEL,
  OWNER_PROMOTION_LABEL,
]);

export const isInvisible = (field: MetadataField, key: string): boolean =>
  field === "labels" && INVISIBLE_LABELS.has(key);
const nounOf = (field: MetadataField): string => field.slice(0, -1);

export function compileMetadata(entries: readonly MetadataEntry[] = [], rule: string, action: Action): KeyPolicy[] {
  return entries.flatMap((entry) => {
    const covers = compileKinds(entry);
    return METADATA_FIELDS.flatMap((field) =>
      Object.entries(entry[field] ?? {}).map(([written, given]) => {
        const key = written.trim();
        return {
          rule,
          entry,
          covers,
          field,
          key,
          matchesKey: matchesKey(key),
          isRequired: action === "allow" && given.required === true && !isInvisible(field, key),
          clauses: clauseMaker(rule, action)(given.values?.map(matcherItem)),
          default: given.default,
          managed: given.managed,
        };
      }),
    );
  });
}

/** An entry's groups, each as `v1`, `group` or `group/version`. */
export function groupsOf({ apiGroups = [] }: MetadataEntry): string[] {
  return apiGroups.length === 0 ? ["v1"] : apiGroups.map((group) => group.trim() || "v1");
}

function compileKinds(entry: MetadataEntry): (kind: GroupVersionKind) => boolean {
  const kinds = entry.kinds.map((kind) => kind.trim());
  const kindTests = kinds.map(matchesGlob);
  const groupTests = groupsOf(entry).map((pattern) => {
    const matches = matchesGlob(pattern);
    const hasVersion = pattern === "v1" || pattern.includes("/");
    return (kind: GroupVersionKind) => matches(hasVersion ? apiVersionOf(kind) : kind.group);
  });
  return (kind) =>
    (!isNamespaceKind(kind) || kinds.includes("Namespace")) &&
    kindTests.some((matches) => matches(kind.kind)) &&
    groupTests.some((matches) => matches(kind));
}

/** `policies` are those that cover the object's kind, in order. */
export function mutateMetadata(policies: readonly KeyPolicy[], object: KubeObject): void {
  const write = ({ field, key }: KeyPolicy, value: string): void =>
    setOwn(((object.metadata ??= {})[field] ??= {}), key, value);
  for (const policy of policies) if (policy.managed !== undefined) write(policy, policy.managed);
  // Backwards, since the last default wins and none overwrites.
  for (const policy of policies.toReversed()) {
    const isAbsent = getOwn(object.metadata?.[policy.field], policy.key) === undefined;
    if (policy.default !== undefined && isAbsent) write(policy, policy.default);
  }
}

type KeyTest = (field: MetadataField, key: string, value: string) => boolean;

/** A value that `isExcused` is only audited. */
export function validateMetadata(
  policies: readonly KeyPolicy[],
  { metadata }: KubeObject,
  report: Report,
  isExcused?: KeyTest,
): void {
  for (const field of METADATA_FIELDS) {
    const own = policies.filter((policy) => policy.field === field);
    if (own.length === 0) continue;
    const met = new Set<KeyPolicy>();
    for (const [key, given] of Object.entries<string | null>(metadata?.[field] ?? {})) {
      if (isInvisible(field, key)) continue;
      const matching = own.filter((policy) => policy.matchesKey(key));
      for (const policy of matching) met.add(policy);
      // The API server stores a null as the empty string.
      const value = given ?? "";
      const all = matching.flatMap((policy) => policy.clauses);
      const clauses = isExcused?.(field, key, value) ? all.filter(({ action }) => action === "audit") : all;
      judge(clauses, value, report, () => ({ field: `metadata.${field}[${key}]`, noun: "value", value }));
    }
    for (const policy of own) {
      if (!policy.isRequired || met.has(policy)) continue;
      const { key, rule, clauses } = policy;
      const advice = clauses.length > 0 ? whatIsAllowed(clauses) : "any value will do";
      report.deny(`metadata.${field}[${key}]`, `the ${nounOf(field)} "${key}" is required`, rule, advice);
    }
  }
}

/** Tells the values that an object has, and that its policies deny. */
export function wasDenied(policies: readonly KeyPolicy[], { metadata }: KubeObject): KeyTest {
  return (field, key, value) => {
    if (getOwn(metadata?.[field], key) !== value) return false;
    const clauses = clausesFor(policies, field, key);
    const decisive = decisiveFor(clauses, value);
    return decisive ? decisive.action === "deny" : clauses.some(({ action }) => action === "allow");
  };
}

/** A value that someone may not set is not theirs to take off either. */
export function denyRemovals(
  policies: readonly KeyPolicy[],
  old: KubeObject,
  object: KubeObject,
  report: Report,
): void {
  for (const field of METADATA_FIELDS) {
    for (const [key, value] of Object.entries(old.metadata?.[field] ?? {})) {
      if (isInvisible(field, key) || getOwn(object.metadata?.[field], key) !== undefined) continue;
      const decisive = decisiveFor(clausesFor(policies, field, key), value);
      if (decisive?.action !== "deny") continue;
      const what = `the removal of the value "${value}" is denied`;
      report.deny(`metadata.${field}[${key}]`, what, decisive.rule, "only an administrator may remove it");
    }
  }
}

function clausesFor(policies: readonly KeyPolicy[], field: MetadataField, key: string): Clause<string>[] {
  return policies.flatMap((policy) => (policy.field === field && policy.matchesKey(key) ? policy.clauses : []));
}
