import { isDnsLabel, type k8s, type Labels } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "./field-path.js";
import {
  caselessQualifiedName,
  dnsLabel,
  dnsSubdomain,
  format,
  labelValue,
  pathSegment,
  qualifiedName,
} from "./formats.js";
import { all, eachUnindexed, fields, listed, must, onCreate, quote, required, type Rule } from "./rules.js";

export type Metadata = Sparse<k8s.ObjectMeta>;

const ANNOTATION_BYTES = 256 * 1024;
const STANDARD_FINALIZERS = ["kubernetes", "orphan", "foregroundDeletion"];

/** The API server cuts `generateName` to this, and adds five characters. */
const LONGEST_PREFIX = 58;

export const labels: Rule<Labels> = (map, at) => {
  for (const key of Object.keys(map)) {
    qualifiedName(key, at);
    labelValue(map[key] ?? "", at);
  }
};

export const annotations: Rule<Labels> = (map, at) => {
  let bytes = 0;
  for (const [key, value] of Object.entries(map)) {
    caselessQualifiedName(key, at);
    bytes += Buffer.byteLength(key) + Buffer.byteLength(value);
  }
  if (bytes > ANNOTATION_BYTES) at.error(`take ${bytes} bytes in all; at most ${ANNOTATION_BYTES} are allowed`);
};

export const finalizerName: Rule<string> = (name, at) => {
  if (!name.includes("/") && !STANDARD_FINALIZERS.includes(name))
    at.error(`${quote(name)} needs a domain, as in "example.com/cleanup"`);
};

const ownerReference = fields<k8s.OwnerReference>(
  {
    apiVersion: required(format(/^([^/]*\/)?[^/]+$/, 'a group and version, such as "apps/v1"')),
    kind: required(),
    name: required(),
    uid: required(),
  },
  must(({ apiVersion, kind }) => apiVersion !== "v1" || kind !== "Event", "an Event cannot be an owner"),
);

const distinctOwners: Rule<readonly Sparse<k8s.OwnerReference>[]> = (owners, at) => {
  const distinct = new Map(owners.map((owner) => [JSON.stringify(Object.entries(owner).sort()), owner]));
  if (distinct.size < owners.length) at.warn("lists an owner more than once: remove the repeat");
  if ([...distinct.values()].filter(({ controller }) => controller).length > 1)
    at.error("only one owner can have controller: true");
};

/** All of an object's metadata but its name. */
export const metadata = fields<k8s.ObjectMeta>(
  {
    namespace: dnsLabel,
    labels,
    annotations,
    ownerReferences: all(eachUnindexed(ownerReference), distinctOwners),
    finalizers: eachUnindexed(qualifiedName),
  },
  must(
    ({ finalizers }) => !finalizers?.includes("orphan") || !finalizers.includes("foregroundDeletion"),
    "only one of orphan and foregroundDeletion can be set",
    "finalizers",
  ),
);

/** The object's name, or one that the API server could make of its `generateName`. */
export function nameOf({ name, generateName }: Metadata = {}): string {
  return name ?? (generateName ? `${generateName.slice(0, LONGEST_PREFIX)}xxxxx` : "");
}

export function checkName(meta: Metadata, rule: Rule<string> = dnsSubdomain, at: FieldPath): void {
  // On an update, some kinds ask no more of generateName than that it fits in a URL.
  if (meta.generateName && at.isUpdate) pathSegment(`${meta.generateName}a`, at.child("generateName"));
  else if (meta.generateName) rule(meta.generateName.replace(/.-$/, "a"), at.child("generateName"));
  const name = nameOf(meta);
  if (name) rule(name, at.child("name"));
  else at.child("name").error("is required, unless generateName is set");
}

/** The name of a Pod, or of a workload that names Pods after itself. */
export const hostnameSafeName: Rule<{ metadata?: Metadata }> = onCreate((object, at) => {
  if (isDnsLabel(nameOf(object.metadata))) return;
  at.child("metadata.name").warn("becomes part of a Pod's hostname, so keep it to 63 characters, without dots");
});

export function newFinalizers(meta: Metadata, old: Metadata = {}): string[] {
  const before = new Set(old.finalizers);
  return meta.finalizers?.filter((name) => !before.has(name)) ?? [];
}

export function checkMetadataUpdate(meta: Metadata, old: Metadata, at: FieldPath): void {
  const added = old.deletionTimestamp ? newFinalizers(meta, old) : [];
  if (added.length > 0)
    at.child("finalizers").error(`cannot add ${listed(added.map(quote), "and")}: the object is being deleted`);
  for (const field of ["deletionTimestamp", "deletionGracePeriodSeconds"] as const) {
    if (meta[field] !== undefined && old[field] === undefined)
      at.child(field).error("is set only by a deletion: remove it");
  }
}
