import { type GroupVersionKind, type KubeObject, kindOf, type Labels, labelValueProblem } from "@pratique/core";
import { digestOf } from "../digest.js";

/* Kyverno's own labels, so that each of the two takes over what the other has generated. */
const PREFIX = "generate.kyverno.io/";
export const POLICY_NAME = `${PREFIX}policy-name`;
export const POLICY_NAMESPACE = `${PREFIX}policy-namespace`;
export const SOURCE_UID = `${PREFIX}source-uid`;
export const TRIGGER_UID = `${PREFIX}trigger-uid`;
const MANAGED_BY = "app.kubernetes.io/managed-by";
/** An annotation. */
export const SIGNATURE = "pratique.dev/output-signature";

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

/** Whether its labels name the policy. Kyverno, which signs nothing, does not say whether a policy is namespaced. */
export function isOutputOf(
  policy: PolicyName,
  { metadata: { labels = {}, annotations = {} } = {} }: KubeObject,
): boolean {
  const isNamed = labels[MANAGED_BY] === "kyverno" && labels[POLICY_NAME] === labelValueOf(policy.name);
  const namespace = labels[POLICY_NAMESPACE] || undefined;
  return isNamed && (namespace === policy.namespace || (namespace === undefined && !(SIGNATURE in annotations)));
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
