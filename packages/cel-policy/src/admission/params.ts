import { apiVersionOf, type GroupVersionKind, type KubeObject } from "@pratique/core";
import type { ParamRef } from "../model.js";
import type { Lookups } from "./lookups.js";
import { paramIndexFor } from "./param-index.js";

/** The objects to evaluate a policy with, once each, or why its binding cannot be used. Null stands for no params. */
export type FindParams = (lookups: Lookups) => readonly (KubeObject | null)[] | string;

export const NO_PARAMS_FOUND = "its binding finds no params";

const NO_PARAMS = [null];

export function compileParams(kind: GroupVersionKind | undefined, ref: ParamRef | undefined): FindParams {
  if (!kind) return () => NO_PARAMS;
  const selected = ref && !ref.name ? paramIndexFor(kind, ref.selector) : undefined;
  const fault = (reason: string): string => `failed to configure binding: ${reason}`;

  return (lookups) => {
    const resource = lookups.resourceOf(kind);
    // `paramKindFault` tells of this once for the whole policy.
    if (!resource) return [];
    if (!ref) return NO_PARAMS;

    const namespace = resource.namespaced ? ref.namespace || lookups.request.namespace : undefined;
    if (resource.namespaced && !namespace) {
      return fault("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources");
    }
    if (!resource.namespaced && ref.namespace) {
      return fault("paramRef.namespace must not be provided for a cluster-scoped `paramKind`");
    }
    const found = selected
      ? lookups.select(selected, namespace).toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))
      : [lookups.get(kind, ref.name ?? "", namespace)].filter((params) => params !== undefined);
    return found.length === 0 && ref.parameterNotFoundAction === "Deny"
      ? fault("no params found for policy binding with `Deny` parameterNotFoundAction")
      : found;
  };
}

export const nameOf = (params: KubeObject | null): string => params?.metadata?.name ?? "";

export function paramKindFault(kind: GroupVersionKind, lookups: Lookups): string | undefined {
  if (lookups.resourceOf(kind)) return undefined;
  const named = `${apiVersionOf(kind)}, Kind=${kind.kind}`;
  return `failed to configure policy: failed to find resource referenced by paramKind: '${named}'`;
}
