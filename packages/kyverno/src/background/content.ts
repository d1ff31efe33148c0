import { type Change, jsonEqual, type KubeObject } from "@pratique/core";

/** What an object's author sets: all but its status and what the API server keeps up. */
export function contentOf({ status, metadata, ...rest }: KubeObject): KubeObject {
  const { resourceVersion, generation, managedFields, ...own } = metadata ?? {};
  return { ...rest, metadata: own };
}

export function changesOnlyStatus({ object, previous }: Change): boolean {
  return previous !== undefined && jsonEqual(contentOf(object), contentOf(previous));
}

/** `ConfigMap shop/settings`. */
export function titleOf({ kind, metadata }: KubeObject): string {
  return `${kind ?? ""} ${[metadata?.namespace, metadata?.name].filter(Boolean).join("/")}`;
}
