import { getOwn, isRecord, type KubeObject, parseJson } from "@pratique/core";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** What the API server sets, and so what a manifest that leaves it out does not remove. */
const SERVER_METADATA = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "finalizers",
];

/**
 * The object that `kubectl apply` would ask for. A field that the manifest no longer has goes only if the last
 * manifest had it, so what mutators and controllers added stays. Lists are replaced whole.
 */
export function mergeApplied(live: KubeObject, lastApplied: KubeObject | undefined, manifest: KubeObject): KubeObject {
  return merge(live, lastApplied ?? recordedManifest(live) ?? presumedManifest(live), manifest) as KubeObject;
}

function merge(live: unknown, last: unknown, wanted: unknown): unknown {
  if (!isRecord(live) || !isRecord(wanted)) return wanted;
  const before = isRecord(last) ? last : {};
  const kept = Object.entries(live).filter(([key]) => !Object.hasOwn(before, key));
  const applied = Object.entries(wanted).map(([key, value]) => [
    key,
    merge(getOwn(live, key), getOwn(before, key), value),
  ]);
  return Object.fromEntries([...applied, ...kept.filter(([key]) => !Object.hasOwn(wanted, key))]);
}

function recordedManifest(live: KubeObject): unknown {
  try {
    return parseJson(live.metadata?.annotations?.[LAST_APPLIED] ?? "null");
  } catch {
    // An annotation that someone garbled records nothing.
    return undefined;
  }
}

/** With no record of the last manifest, all that a user could have written counts as applied. */
function presumedManifest({ status, metadata, ...content }: KubeObject): KubeObject {
  const written = Object.entries(metadata ?? {}).filter(([key]) => !SERVER_METADATA.includes(key));
  return { ...content, metadata: Object.fromEntries(written) };
}
