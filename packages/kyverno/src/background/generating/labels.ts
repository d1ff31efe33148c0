import { type GroupVersionKind, type KubeObject, kindOf, type Labels, labelValueProblem } from "@pratique/core";
import { digestOf } from "../digest.js";

/* Kyverno's own labels, so that each of the two takes over what the other has generated. */
const PREFIX = "generate.kyverno.io/";
export const POLICY_NAME = `${PREFIX}policy-name`;
export const POLICY_NAMESPACE = `${PREFIX}policy-namespace`;
export const SOURCE_UID = `${PREFIX}source-uid`;
export const TRIGGER_UID = `${PREFIX}trigger-uid`;
const MANAGED_BY = "app.kubernetes.io/managed-by";

export interface PolicyName {
  name: string;
  namespace?: string | undefined;
}

export interface TriggerReference {
  kind: GroupVersionKind;
  uid: string;
  namespace: string | undefined;
  /** Undefined if no label could hold it. */
  name: string | undefined;
}

const DIGEST = /^sha256-[0-9a-f]{32}$/;

/** A name can be longer than a label, and have other characters. */
export const labelValueOf = (text: string): string => (labelValueProblem(text) ? `sha256-${digestOf(text)}` : text);

export const isGenerationLabel = (key: string): boolean => key.startsWith(PREFIX);

export function generationLabels(policy: PolicyName, trigger: KubeObject): Labels {
  const { name = "", namespace = "", uid = "" } = trigger.metadata ?? {};
  const parts = Object.entries({ name, namespace, uid, ...kindOf(trigger) });
  return {
    [MANAGED_BY]: "kyverno",
    [POLICY_NAME]: labelValueOf(policy.name),
    ...(policy.namespace !== undefined && { [POLICY_NAMESPACE]: policy.namespace }),
    ...Object.fromEntries(parts.map(([part, value]) => [`${PREFIX}trigger-${part}`, labelValueOf(value)])),
  };
}

/** Whether a policy may overwrite it. Kyverno does not say on its outputs whether their policy is namespaced. */
export function isOutputOf(policy: PolicyName, { metadata: { labels = {} } = {} }: KubeObject): boolean {
  const isNamed = labels[MANAGED_BY] === "kyverno" && labels[POLICY_NAME] === labelValueOf(policy.name);
  return isNamed && [undefined, "", policy.namespace].includes(labels[POLICY_NAMESPACE]);
}

/** Whether it may delete it: not if it could be from a cluster-wide policy, or a ClusterPolicy's rule, of the same name. */
export function isSurelyOutputOf(policy: PolicyName, object: KubeObject): boolean {
  const labels = object.metadata?.labels ?? {};
  const isOfRule = `${PREFIX}rule-name` in labels;
  return isOutputOf(policy, object) && !isOfRule && (labels[POLICY_NAMESPACE] || undefined) === policy.namespace;
}

export function triggerOf({ metadata: { labels = {} } = {} }: KubeObject): TriggerReference | undefined {
  const part = (name: string): string => labels[`${PREFIX}trigger-${name}`] ?? "";
  if (!part("uid") || !part("kind")) return undefined;
  return {
    kind: { group: part("group"), version: part("version"), kind: part("kind") },
    uid: part("uid"),
    namespace: part("namespace") || undefined,
    name: DIGEST.test(part("name")) ? undefined : part("name") || undefined,
  };
}
