import {
  isCustomResourceDefinition,
  isNamespaceKind,
  kindOf,
  type KubeObject,
  resourcesDefinedBy,
} from "@pratique/core";

/**
 * The positions of manifests, in the order in which to judge them. That is their own, except that a CRD or a Namespace
 * moves in front of the first manifest that needs it, as it does under a GitOps tool.
 */
export function applyOrder(manifests: readonly KubeObject[], namespace = "default"): number[] {
  const providers = new Map<string, number>();
  manifests.forEach((manifest, i) => {
    const key = providedBy(manifest);
    if (key !== undefined && !providers.has(key)) providers.set(key, i);
  });

  const order = new Set<number>();
  manifests.forEach((manifest, i) => {
    const kind = kindOf(manifest);
    const needs = [`kind ${kind.group}/${kind.kind}`];
    if (providedBy(manifest) === undefined) needs.push(`namespace ${manifest.metadata?.namespace || namespace}`);
    for (const key of needs) order.add(providers.get(key) ?? -1);
    order.add(i);
  });
  order.delete(-1);
  return [...order];
}

function providedBy(manifest: KubeObject): string | undefined {
  if (isNamespaceKind(kindOf(manifest))) return `namespace ${manifest.metadata?.name ?? ""}`;
  const [defined] = isCustomResourceDefinition(manifest) ? resourcesDefinedBy(manifest) : [];
  return defined && `kind ${defined.group}/${defined.kind}`;
}
