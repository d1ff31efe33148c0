import { getOwn, jsonEqual, type k8s, type Labels } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "./field-path.js";
import { dnsLabel, dnsSubdomain } from "./formats.js";
import { compare, positiveQuantity, wholeBytes } from "./quantities.js";
import {
  all,
  eachUnindexed,
  fields,
  IMMUTABLE,
  must,
  oneOf,
  ratcheting,
  required,
  type Rule,
  unlessEmpty,
  type UpdateRule,
} from "./rules.js";
import { labelSelector } from "./selectors.js";

type Claim = Sparse<k8s.PersistentVolumeClaim>;
type ClaimSpec = Sparse<k8s.PersistentVolumeClaimSpec>;
type DataSource = Sparse<k8s.TypedObjectReference>;

const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

export const accessModes = required(
  all<readonly string[]>(
    eachUnindexed(oneOf("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")),
    must(
      (modes) => new Set(modes).size < 2 || !modes.includes("ReadWriteOncePod"),
      "cannot have other modes beside ReadWriteOncePod",
    ),
  ),
  "is required: give at least one, such as ReadWriteOnce",
);

export const volumeMode = oneOf("Filesystem", "Block");

export const classAnnotation: Rule<{ metadata?: { annotations?: Labels } }> = ({ metadata }, at) => {
  if (getOwn(metadata?.annotations, CLASS_ANNOTATION) !== undefined)
    at.child("metadata.annotations").item(CLASS_ANNOTATION).warn("is deprecated: use spec.storageClassName");
};

const dataSource = fields<k8s.TypedObjectReference>(
  {
    name: required(),
    kind: required(),
    apiGroup: ratcheting(unlessEmpty(dnsSubdomain)),
    namespace: unlessEmpty(dnsLabel),
  },
  must(
    ({ apiGroup, kind }) => Boolean(apiGroup) || kind === "PersistentVolumeClaim",
    "needs an apiGroup, unless its kind is PersistentVolumeClaim",
  ),
);

const identityOf = ({ apiGroup, kind, name }: DataSource): unknown => [apiGroup ?? null, kind, name];

export const claimSpec = fields<k8s.PersistentVolumeClaimSpec>(
  {
    accessModes,
    selector: labelSelector,
    storageClassName: unlessEmpty(dnsSubdomain),
    volumeAttributesClassName: unlessEmpty(dnsSubdomain),
    volumeMode,
    dataSource,
    dataSourceRef: dataSource,
  },
  ({ resources, dataSource: source, dataSourceRef: reference }, at) => {
    const size = resources?.requests?.storage;
    const place = at.child("resources").item("storage");
    if (size === undefined) place.error("is required: set resources.requests.storage, for example to 1Gi");
    else positiveQuantity(size, place);
    if (source && reference && !jsonEqual(identityOf(source), identityOf(reference)))
      at.error("dataSource and dataSourceRef must name the same object: remove one");
  },
);

export function checkClaimSize({ resources }: ClaimSpec, at: FieldPath): void {
  for (const side of ["requests", "limits"] as const) {
    const size = resources?.[side]?.storage;
    if (size) wholeBytes(size, at.child(`resources.${side}`).item("storage"));
  }
}

/** The API server drops a lone `dataSource` that is neither a claim nor a snapshot, and copies each source to the other. */
function asStored({ dataSource: source, dataSourceRef: reference, ...spec }: ClaimSpec = {}): ClaimSpec {
  const isKnown = source?.apiGroup
    ? source.apiGroup === "snapshot.storage.k8s.io" && source.kind === "VolumeSnapshot"
    : source?.kind === "PersistentVolumeClaim";
  // Without the feature gate CrossNamespaceVolumeDataSource, a reference to another namespace is dropped too.
  const local = reference?.namespace ? undefined : reference;
  const kept = local || isKnown ? source : undefined;
  const either = local ?? kept;
  return either ? { ...spec, dataSource: kept ?? either, dataSourceRef: either } : spec;
}

export const claim: Rule<Claim> = (object, at) => {
  claimSpec(asStored(object.spec), at.child("spec"));
  checkClaimSize(object.spec ?? {}, at.child("spec"));
  classAnnotation(object, at);
};

export const claimUpdate: UpdateRule<Claim> = (object, old, at) => {
  const [spec, before] = [asStored(object.spec), asStored(old.spec)];
  const [annotated, wasAnnotated] = [object, old].map(({ metadata }) =>
    getOwn(metadata?.annotations, CLASS_ANNOTATION),
  );
  const isBound = old.status?.phase === "Bound";
  const setsClass =
    before.storageClassName === undefined && (wasAnnotated ?? spec.storageClassName) === spec.storageClassName;
  const [size, oldSize] = [spec, before].map(({ resources }) => resources?.requests?.storage ?? "0") as [
    string,
    string,
  ];
  const fixedPart = (given: ClaimSpec): unknown => ({
    ...given,
    volumeName: before.volumeName ? (given.volumeName ?? null) : null,
    storageClassName: setsClass ? null : (given.storageClassName ?? null),
    volumeAttributesClassName: isBound ? null : (given.volumeAttributesClassName ?? null),
    resources: { ...given.resources, requests: { ...given.resources?.requests, storage: null } },
  });
  if (!jsonEqual(fixedPart(spec), fixedPart(before)) || (!isBound && compare(size, oldSize) !== 0))
    at.child("spec").error("cannot be changed, except for the size and volumeAttributesClassName of a bound claim");
  if (compare(size, oldSize) < 0 && compare(size, old.status?.capacity?.storage ?? "0") <= 0)
    at.child("spec.resources.requests.storage").error("cannot shrink to the volume's capacity or below it");
  const movesToField = setsClass && spec.storageClassName !== undefined && annotated === undefined;
  if ((annotated ?? "") !== (wasAnnotated ?? "") && !movesToField)
    at.child(`metadata.annotations.${CLASS_ANNOTATION}`).error(IMMUTABLE);
  if (
    old.status?.currentVolumeAttributesClassName &&
    before.volumeAttributesClassName &&
    !spec.volumeAttributesClassName
  )
    at.child("spec.volumeAttributesClassName").error("cannot be removed once it has been applied");
};
