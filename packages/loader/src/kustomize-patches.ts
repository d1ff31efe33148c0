import {
  builtInResources,
  cloneJson,
  getOwn,
  isRecord,
  kindOf,
  type KubeObject,
  listOf,
  recordOf,
} from "@pratique/core";
import jsonPatch, { type Operation } from "fast-json-patch";

export interface Patch {
  /** An object for a strategic merge, or the operations of a JSON Patch. */
  body: unknown;
  /** Without it, the patch is for the object of its own kind and name. */
  target?: Record<string, unknown>;
}

/** The lists of built-in kinds that a strategic merge joins item by item, with the fields that can tell items apart. */
const MERGE_KEYS: Record<string, string[]> = {
  containers: ["name"],
  initContainers: ["name"],
  env: ["name"],
  volumes: ["name"],
  imagePullSecrets: ["name"],
  webhooks: ["name"],
  volumeMounts: ["mountPath"],
  volumeDevices: ["devicePath"],
  ports: ["containerPort", "port"],
  hostAliases: ["ip"],
  topologySpreadConstraints: ["topologyKey"],
};

/** A patched copy. The object itself if the patch is for another, cannot be applied, or would delete it. */
export function withPatch<T extends KubeObject>(object: T, { body, target }: Patch): T {
  if (!isTarget(object, target ?? ownTarget(body)) || recordOf(body).$patch === "delete") return object;
  const patched = Array.isArray(body) ? withOperations(object, body) : withMerge(object, body);
  if (!isRecord(patched) || !isRecord(patched.metadata)) return object;
  // With a target, the patch's own kind and name are placeholders.
  const { apiVersion, kind, metadata: { name, namespace } = {} } = object;
  const identity = Array.isArray(body) ? {} : { ...(name && { name }), ...(namespace && { namespace }) };
  return { ...patched, apiVersion, kind, metadata: { ...patched.metadata, ...identity } } as T;
}

function ownTarget(body: unknown): Record<string, unknown> {
  const { kind = "", metadata } = recordOf(body);
  const { name = "", namespace } = recordOf(metadata);
  return { kind, name, namespace };
}

function isTarget(object: KubeObject, target: Record<string, unknown>): boolean {
  const { name, namespace, labels, annotations } = object.metadata ?? {};
  const actual = { ...kindOf(object), name, namespace };
  return (
    Object.entries(actual).every(([key, value]) => value === undefined || matchesWhole(target[key], value)) &&
    selects(target.labelSelector, labels) &&
    selects(target.annotationSelector, annotations)
  );
}

function matchesWhole(pattern: unknown, text: string): boolean {
  if (typeof pattern !== "string" || pattern === text) return true;
  // Of regular expressions, only alternatives and `.*` are followed.
  return pattern
    .replace(/^\^?\(?|\)?\$?$/g, "")
    .split("|")
    .some((one) => {
      const [start = "", end] = one.split(".*");
      return end === undefined ? one === text : text.startsWith(start) && text.endsWith(end);
    });
}

/** A requirement on a set, such as `tier in (a, b)`, selects nothing. */
function selects(selector: unknown, map: Record<string, string> = {}): boolean {
  if (typeof selector !== "string" || selector === "") return true;
  return selector.split(",").every((requirement) => {
    const [key = "", operator, value] = requirement.split(/(!=|==?)/).map((part) => part.trim());
    return operator ? (getOwn(map, key) === value) !== (operator === "!=") : Object.hasOwn(map, key);
  });
}

function withOperations(object: KubeObject, operations: unknown[]): unknown {
  try {
    return jsonPatch.applyPatch(cloneJson(object), cloneJson(operations) as Operation[]).newDocument;
  } catch {
    // It may rely on a step that is not followed here. The notice tells how to render it.
    return undefined;
  }
}

function withMerge(object: KubeObject, patch: unknown): unknown {
  const { group } = kindOf(object);
  return merge(object, patch, builtInResources.some((one) => one.group === group) ? MERGE_KEYS : {});
}

function merge(given: unknown, patch: unknown, keysByField: typeof MERGE_KEYS, field = ""): unknown {
  if (Array.isArray(patch)) return mergeItems(listOf(given), patch, keysByField, field);
  if (!isRecord(patch)) return patch;
  const { $patch: directive, ...fields } = patch;
  const merged = new Map(Object.entries(directive === "replace" ? {} : recordOf(given)));
  for (const [key, value] of Object.entries(fields)) {
    if (value === null || recordOf(value).$patch === "delete") merged.delete(key);
    else if (!/^\$(retainKeys|setElementOrder\/)/.test(key))
      merged.set(key, merge(merged.get(key), value, keysByField, key));
  }
  return Object.fromEntries(merged);
}

/** As in Kustomize, the patch's items come first. */
function mergeItems(
  given: readonly unknown[],
  patch: unknown[],
  keysByField: typeof MERGE_KEYS,
  field: string,
): unknown[] {
  const items = patch.filter((item) => !isRecord(item) || item.$patch !== "replace" || Object.keys(item).length > 1);
  const key = getOwn(keysByField, field)?.find((one) => items.every((item) => one in recordOf(item)));
  if (!key || items.length < patch.length) return items;
  const keyOf = (item: unknown): unknown => recordOf(item)[key];
  const before = new Map(given.map((item) => [keyOf(item), item]));
  const patched = new Set(items.map(keyOf));
  return [
    ...items
      .filter((item) => recordOf(item).$patch !== "delete")
      .map((item) => merge(before.get(keyOf(item)), item, keysByField)),
    ...given.filter((item) => !patched.has(keyOf(item))),
  ];
}
