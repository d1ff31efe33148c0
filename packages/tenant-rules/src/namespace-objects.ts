import {
  apiVersionOf,
  type GroupKind,
  type GroupVersionKind,
  kindOf,
  type KubeObject,
  type Labels,
  toGroupVersionKind,
} from "@pratique/core";
import type { SelectorTest } from "@pratique/matcher";
import { TENANT_LABEL } from "./names.js";
import type { CopySpec } from "./schema/objects.js";
import type { RuleSpec, TenantSpec } from "./schema/tenant.js";
import type { TemplateScope } from "./templates.js";

export const NETWORK_POLICY_KIND = toGroupVersionKind("networking.k8s.io/v1", "NetworkPolicy");
export const LIMIT_RANGE_KIND = toGroupVersionKind("v1", "LimitRange");

/** An object that a Tenant keeps in its namespaces. It has either a `template` or a `source`. */
export interface NamespaceObject {
  /** Its place in the Tenant. */
  path: string;
  kind: GroupVersionKind;
  name: string;
  selects: SelectorTest;
  template?: KubeObject;
  source?: CopySpec;
}

/** One for all the versions of a kind. */
export function objectKey({ group, kind }: GroupKind, name: string): string {
  return `${group}/${kind}/${name}`;
}

export function namespaceObjectsOf(
  tenant: string,
  spec: TenantSpec,
  rules: readonly { spec: RuleSpec; path: string; selects: SelectorTest }[],
): NamespaceObject[] {
  const numbered = (field: "networkPolicies" | "limitRanges", kind: GroupVersionKind): NamespaceObject[] =>
    (spec[field]?.items ?? []).map((item, i) => {
      const name = `pratique-${tenant}-${i}`;
      const template = { apiVersion: apiVersionOf(kind), kind: kind.kind, metadata: { name }, spec: item };
      return { path: `spec.${field}.items[${i}]`, kind, name, selects: () => true, template };
    });
  const ofRules = rules.flatMap(({ spec: { objects = [], copies = [] }, path, selects }): NamespaceObject[] => [
    ...objects.map((template, i) => {
      const name = template.metadata?.name ?? "";
      return { path: `${path}.objects[${i}]`, kind: kindOf(template), name, selects, template };
    }),
    ...copies.map((source, i) => {
      const kind = toGroupVersionKind("v1", source.kind);
      return { path: `${path}.copies[${i}]`, kind, name: source.name, selects, source };
    }),
  ]);
  return [
    ...numbered("networkPolicies", NETWORK_POLICY_KIND),
    ...numbered("limitRanges", LIMIT_RANGE_KIND),
    ...ofRules,
  ];
}

/** Those that one namespace gets, by key. Of two with one kind and name, the later holds. */
export function objectsIn(
  objects: readonly NamespaceObject[],
  { name, labels }: { name?: string; labels?: Labels } = {},
): Map<string, NamespaceObject> {
  const selected = objects.filter(({ selects, source }) => selects(labels) && (!source || source.namespace !== name));
  return new Map(selected.map((object) => [objectKey(object.kind, object.name), object]));
}

/** The object in its namespace, with the label that marks it as kept. */
export function placed(object: KubeObject, { tenant, namespace }: TemplateScope): KubeObject {
  const labels = { ...object.metadata?.labels, [TENANT_LABEL]: tenant.metadata?.name ?? "" };
  return { ...object, metadata: { ...object.metadata, namespace: namespace.metadata?.name, labels } };
}
