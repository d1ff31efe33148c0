import { getOwn, type KubeObject, NAMESPACE_KIND, NAMESPACE_NAME_LABEL, setOwn } from "@pratique/core";
import { WHO_ADMINISTERS } from "../administrators.js";
import type { Report } from "../report.js";
import { METADATA_FIELDS, type MetadataField } from "../schema/metadata.js";
import type { RuleSpec } from "../schema/tenant.js";
import type { Reference } from "../templates.js";
import { decisiveFor } from "./clauses.js";
import type { KeyPolicy } from "./metadata.js";
import { mayLoosen, POD_SECURITY_LABELS } from "./pod-security.js";
import type { RuleSet } from "./rule-set.js";

/** A label or annotation of a Namespace that decides what holds in it. */
export interface GuardedKey {
  field: MetadataField;
  key: string;
  /** The first rule that reads it. Undefined if only Pod Security does. */
  rule?: string;
}

export interface KeyChange extends GuardedKey {
  before: string | undefined;
  after: string | undefined;
}

/** What the rules' selectors and templates read of a Namespace, and Pod Security's labels. */
export function guardedKeysOf(
  rules: readonly { spec: RuleSpec; path: string; references: readonly Reference[] }[],
): GuardedKey[] {
  const read = rules.flatMap(({ spec: { namespaceSelector = {} }, path: rule, references }): GuardedKey[] => {
    const { matchLabels = {}, matchExpressions = [] } = namespaceSelector;
    const selected = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
    const filled = references.flatMap(({ path: [object, part, name, key] }) => {
      const field = METADATA_FIELDS.find((one) => one === name);
      return object === "namespace" && part === "metadata" && field && key !== undefined ? [{ field, key, rule }] : [];
    });
    return [...selected.map((key) => ({ field: "labels" as const, key, rule })), ...filled];
  });
  const keys = new Map<string, GuardedKey>();
  for (const one of [...read, ...POD_SECURITY_LABELS.map((key) => ({ field: "labels" as const, key }))]) {
    // The API server keeps the name label.
    const isKept = one.field === "labels" && one.key === NAMESPACE_NAME_LABEL;
    if (!isKept && !keys.has(`${one.field} ${one.key}`)) keys.set(`${one.field} ${one.key}`, one);
  }
  return [...keys.values()];
}

/** The changes that need a rule's consent. `old` is absent for a new Namespace. */
export function guardedChanges(
  keys: readonly GuardedKey[],
  old: KubeObject | null | undefined,
  namespace: KubeObject,
): KeyChange[] {
  return keys.flatMap((guarded) => {
    const { field, key, rule } = guarded;
    // The API server stores a null as the empty string.
    const valueIn = (object: KubeObject | null | undefined): string | undefined => {
      const value = getOwn<string | null>(object?.metadata?.[field], key);
      return value === null ? "" : value;
    };
    const [before, after] = [valueIn(old), valueIn(namespace)];
    const matters = before !== after && (rule !== undefined || mayLoosen(key, before, after));
    return matters ? [{ ...guarded, before, after }] : [];
  });
}

/**
 * Denies the changes that no rule allows. A rule counts only once the allowed changes select it, so that no label
 * brings in the rule that allows that very label. `rulesAt` gives the rules for a Namespace with some changes undone.
 */
export function denyGuardedChanges(
  changes: readonly KeyChange[],
  namespace: KubeObject,
  rulesAt: (state: KubeObject) => RuleSet | undefined,
  report: Report,
): void {
  let open = changes;
  for (let count = Infinity; open.length > 0 && open.length < count;) {
    count = open.length;
    const policies = rulesAt(undo(open, namespace))?.metadataFor(NAMESPACE_KIND) ?? [];
    open = open.filter((change) => !isAllowed(change, policies));
  }
  for (const { field, key, rule, after } of open) {
    const what = after === undefined ? "its removal" : `the value "${after}"`;
    const why = rule === undefined ? "it may loosen Pod Security" : "that rule reads it";
    const advice = `${why}, so it takes an administrator, or an allow rule for the kind Namespace that lists "${after ?? ""}" for this key; ${WHO_ADMINISTERS}`;
    report.deny(`metadata.${field}[${key}]`, `${what} is denied`, rule ?? "spec.rules", advice);
  }
}

function undo(changes: readonly KeyChange[], namespace: KubeObject): KubeObject {
  const { labels, annotations } = namespace.metadata ?? {};
  const metadata = { ...namespace.metadata, labels: { ...labels }, annotations: { ...annotations } };
  for (const { field, key, before } of changes) {
    if (before === undefined) Reflect.deleteProperty(metadata[field], key);
    else setOwn(metadata[field], key, before);
  }
  return { ...namespace, metadata };
}

/** A removal is judged as the empty value. */
function isAllowed({ field, key, before, after }: KeyChange, policies: readonly KeyPolicy[]): boolean {
  const own = policies.filter((policy) => policy.field === field && policy.matchesKey(key));
  const managed = own.findLast((policy) => policy.managed !== undefined)?.managed;
  const byDefault = own.findLast((policy) => policy.default !== undefined)?.default;
  // A default is no way back to it: an owner would only have to remove the key.
  const written = managed ?? (before === undefined ? byDefault : undefined);
  if (written !== undefined && written === after) return true;
  const clauses = own.flatMap((policy) => policy.clauses).filter(({ action }) => action !== "audit");
  const decisive = decisiveFor(clauses, after ?? "");
  if (decisive) return decisive.action === "allow";
  // A key that must be there, with no list and nothing to fill it in, is the owner's to choose.
  const isOpen = (managed ?? byDefault) === undefined && clauses.every(({ action }) => action === "deny");
  return after !== undefined && isOpen && own.some((policy) => policy.isRequired && policy.key === key);
}
