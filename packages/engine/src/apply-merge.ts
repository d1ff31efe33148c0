import { getOwn, isRecord, jsonEqual, type KubeObject, listOf, parseJson, stringifyJson } from "@pratique/core";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** What the API server sets, and so what a manifest that leaves it out does not remove. */
const SERVER_METADATA = ["uid", "generation", "deletionTimestamp", "finalizers"];

/** Structs that hold one of several alternatives. A change to one drops the fields that the manifest does not have. */
const UNIONS = new Set(["DeploymentStrategy", "Volume", "PodResourceClaim"]);

/** The part of `@pratique/schema`'s `Shape` that a merge reads. */
export interface MergeShape {
  readonly type: string;
  readonly name?: string;
  readonly fields?: ReadonlyMap<string, { readonly shape: MergeShape; readonly default?: unknown }>;
  readonly items?: MergeShape;
  readonly listType?: "atomic" | "set" | "map";
  readonly keys?: readonly string[];
}

/**
 * The object that `kubectl apply` would ask for. A field or list item that the manifest no longer has goes only if the
 * last manifest had it, so what mutators and controllers added stays. A null removes a field.
 */
export function mergeApplied(live: KubeObject, last: unknown, manifest: KubeObject, shape?: MergeShape): KubeObject {
  return merge(live, last, manifest, shape) as KubeObject;
}

/** Whether an object was read from an API server, rather than written by hand. */
export function isFromServer({ metadata }: KubeObject): boolean {
  return Boolean(metadata?.resourceVersion ?? metadata?.creationTimestamp ?? metadata?.managedFields);
}

/** The manifest that an existing object was last applied from, as far as the object tells. */
export function lastManifestOf(existing: KubeObject): unknown {
  return recordedManifest(existing) ?? (isFromServer(existing) ? undefined : presumedManifest(existing));
}

function merge(live: unknown, last: unknown, wanted: unknown, shape: MergeShape | undefined): unknown {
  if (Array.isArray(live) && Array.isArray(wanted) && shape?.listType && shape.listType !== "atomic") {
    return mergeItems(live, listOf(last), wanted, shape);
  }
  if (!isRecord(live) || !isRecord(wanted)) return wanted;
  const before = isRecord(last) ? last : {};
  const applied = Object.entries(wanted).flatMap(([key, value]): [string, unknown][] =>
    value === null ? [] : [[key, merge(getOwn(live, key), getOwn(before, key), value, shape?.fields?.get(key)?.shape)]],
  );
  const kept = Object.entries(live).filter(([key]) => !Object.hasOwn(before, key) && !Object.hasOwn(wanted, key));
  const merged = Object.fromEntries([...applied, ...kept]);
  return UNIONS.has(shape?.name ?? "") && !jsonEqual(merged, live) ? Object.fromEntries(applied) : merged;
}

/** The manifest's items come in its order. One that others added stays in front of those that it was in front of. */
function mergeItems(live: unknown[], last: readonly unknown[], wanted: unknown[], shape: MergeShape): unknown[] {
  const keyOf = keyingsOf(shape).find((one) =>
    [live, wanted].every((list) => new Set(list.map(one)).size === list.length),
  );
  if (!keyOf) return wanted;
  const places = new Map(live.map((item, i) => [keyOf(item), i]));
  const applied = new Map(last.map((item) => [keyOf(item), item]));
  const wantedKeys = new Set(wanted.map(keyOf));
  const isOthers = (item: unknown): boolean => !wantedKeys.has(keyOf(item)) && !applied.has(keyOf(item));

  const merged: unknown[] = [];
  let next = 0;
  const keepOthersBefore = (end: number): void => {
    for (; next < end; next++) if (isOthers(live[next])) merged.push(live[next]);
  };
  for (const item of wanted) {
    const place = places.get(keyOf(item)) ?? -1;
    keepOthersBefore(place);
    merged.push(merge(live[place], applied.get(keyOf(item)), item, shape.items));
  }
  keepOthersBefore(live.length);
  return merged;
}

/** kubectl tells items apart by the first key alone. The others serve where that repeats, as a port's number can. */
function keyingsOf({ keys = [], items }: MergeShape): ((item: unknown) => string)[] {
  if (keys.length === 0) return [(item) => stringifyJson(item)];
  const valueOf = (item: unknown, key: string): unknown =>
    (isRecord(item) ? getOwn(item, key) : undefined) ?? items?.fields?.get(key)?.default ?? null;
  return [keys.slice(0, 1), keys].map((some) => (item) => stringifyJson(some.map((key) => valueOf(item, key))));
}

function recordedManifest(live: KubeObject): unknown {
  try {
    return parseJson(live.metadata?.annotations?.[LAST_APPLIED] ?? "null");
  } catch {
    // An annotation that someone garbled records nothing.
    return undefined;
  }
}

/** An object that was written by hand is its own last manifest. */
function presumedManifest({ status, metadata, ...content }: KubeObject): KubeObject {
  const written = Object.entries(metadata ?? {}).filter(([key]) => !SERVER_METADATA.includes(key));
  return { ...content, metadata: Object.fromEntries(written) };
}
