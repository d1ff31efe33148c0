import { jsonEqual, type k8s, type Labels } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { accessModes, claim, claimUpdate, classAnnotation, volumeMode } from "./claims.js";
import { between, caselessQualifiedName, dnsLabel, dnsSubdomain, noBacksteps, qualifiedName } from "./formats.js";
import { positiveQuantity } from "./quantities.js";
import {
  all,
  each,
  eachUnindexed,
  type Family,
  fields,
  IMMUTABLE,
  immutable,
  must,
  oneOf,
  required,
  type Rule,
  unique,
  uniqueBy,
  type UpdateRule,
} from "./rules.js";
import { currentNodeLabel, nodeSelector } from "./selectors.js";
import { csiDriverName, oneSource, sharedSources } from "./volume-sources.js";

type Volume = Sparse<k8s.PersistentVolume>;

const secretRef = fields<k8s.SecretReference>({ name: required(dnsSubdomain), namespace: required(dnsLabel) });
const withNamespace = fields<{ secretRef?: k8s.SecretReference }>({
  secretRef: fields<k8s.SecretReference>({ namespace: required() }),
});

const sources = {
  ...sharedSources,
  local: fields<k8s.LocalVolumeSource>({ path: required(noBacksteps) }),
  csi: fields<k8s.CSIPersistentVolumeSource>({
    driver: required(csiDriverName),
    volumeHandle: required(),
    controllerPublishSecretRef: secretRef,
    controllerExpandSecretRef: secretRef,
    nodePublishSecretRef: secretRef,
    nodeExpandSecretRef: secretRef,
  }),
  cinder: all<Sparse<k8s.CinderPersistentVolumeSource>>(sharedSources.cinder, withNamespace),
  storageos: all<Sparse<k8s.StorageOSPersistentVolumeSource>>(sharedSources.storageos, withNamespace),
  iscsi: all<Sparse<k8s.ISCSIPersistentVolumeSource>>(
    sharedSources.iscsi,
    fields<k8s.ISCSIPersistentVolumeSource>({ secretRef: fields<k8s.SecretReference>({ name: required() }) }),
  ),
  azureFile: all<Sparse<k8s.AzureFilePersistentVolumeSource>>(
    sharedSources.azureFile,
    fields<k8s.AzureFilePersistentVolumeSource>({ secretNamespace: must(Boolean, "cannot be empty") }),
  ),
  glusterfs: all<Sparse<k8s.GlusterfsPersistentVolumeSource>>(
    sharedSources.glusterfs,
    fields<k8s.GlusterfsPersistentVolumeSource>({ endpointsNamespace: dnsLabel }),
  ),
};

const SOURCE_NAMES = Object.keys(sources) as (keyof typeof sources)[];

const volumeSpec = fields<k8s.PersistentVolumeSpec>(
  {
    ...sources,
    accessModes,
    capacity: required(({ storage, ...others }: Labels, at) => {
      if (storage === undefined || Object.keys(others).length > 0) at.error("must have storage, and nothing else");
      else positiveQuantity(storage, at.item("storage"));
    }),
    persistentVolumeReclaimPolicy(policy, at) {
      oneOf("Retain", "Delete", "Recycle")(policy, at);
      if (policy === "Recycle") at.warn("Recycle is deprecated: provision volumes from a StorageClass");
    },
    storageClassName: dnsSubdomain,
    volumeAttributesClassName: dnsSubdomain,
    volumeMode,
    nodeAffinity: fields<k8s.VolumeNodeAffinity>({ required: required(nodeSelector) }),
  },
  oneSource(SOURCE_NAMES),
  must(({ local, nodeAffinity }) => !local || nodeAffinity, "is required for a local volume", "nodeAffinity"),
  must(
    ({ csi, volumeAttributesClassName }) => csi ?? !volumeAttributesClassName,
    "is required with volumeAttributesClassName",
    "csi",
  ),
  must(
    ({ hostPath, persistentVolumeReclaimPolicy }) =>
      persistentVolumeReclaimPolicy !== "Recycle" || !/^\/[/.]*$/.test(hostPath?.path ?? ""),
    "cannot be Recycle for the host's root folder",
    "persistentVolumeReclaimPolicy",
  ),
);

const volumeUpdate: UpdateRule<Volume> = ({ spec = {} }, { spec: old = {} }, at) => {
  // A secret for expansion can be added later.
  const sourceOf = (given: NonNullable<Volume["spec"]>): unknown =>
    SOURCE_NAMES.map((name) =>
      name === "csi" && given.csi && !old.csi?.controllerExpandSecretRef
        ? { ...given.csi, controllerExpandSecretRef: null }
        : (given[name] ?? null),
    );
  if (!jsonEqual(sourceOf(spec), sourceOf(old)))
    at.child("spec.persistentvolumesource").error(`the volume's source ${IMMUTABLE}`);
  immutable("volumeMode")(spec, old, at);
  // A deprecated label can be replaced by its successor.
  if (old.nodeAffinity && !JSON.stringify(old.nodeAffinity).includes("beta.kubernetes.io/"))
    immutable("nodeAffinity")(spec, old, at);
  if (old.volumeAttributesClassName && !spec.volumeAttributesClassName)
    at.child("spec.volumeAttributesClassName").error("cannot be removed");
};

const parameters: Rule<Labels> = (map, at) => {
  const entries = Object.entries(map);
  if (Object.hasOwn(map, "")) at.error("cannot have an empty key");
  if (entries.length > 512 || Buffer.byteLength(entries.flat().join("")) > 256 * 1024)
    at.error("can have at most 512 entries, and 256 KiB");
};

const topologyKeyOf = ({ matchLabelExpressions }: Sparse<k8s.TopologySelectorTerm>): string =>
  (matchLabelExpressions ?? [])
    .map(({ key = "", values }) => `${key} in ${[...(values ?? [])].sort().join(",")}`)
    .sort()
    .join(" and ");

const storageClass = fields<k8s.StorageClass>({
  provisioner: required(caselessQualifiedName),
  parameters,
  reclaimPolicy: oneOf("", "Delete", "Retain"),
  volumeBindingMode: oneOf("Immediate", "WaitForFirstConsumer"),
  allowedTopologies: all(
    each(
      fields<k8s.TopologySelectorTerm>({
        matchLabelExpressions: required(
          all(
            each(
              fields<k8s.TopologySelectorLabelRequirement>({
                key: all(qualifiedName, currentNodeLabel),
                values: required(unique),
              }),
            ),
            uniqueBy(({ key }) => key, "key"),
          ),
        ),
      }),
    ),
    uniqueBy(topologyKeyOf, "matchLabelExpressions"),
  ),
});

const csiDriverSpec = fields<k8s.CSIDriverSpec>({
  fsGroupPolicy: oneOf("ReadWriteOnceWithFSType", "File", "None"),
  volumeLifecycleModes: eachUnindexed(oneOf("Persistent", "Ephemeral")),
  tokenRequests: all(
    each(fields<k8s.StorageTokenRequest>({ expirationSeconds: between(600, 2 ** 32) })),
    uniqueBy(({ audience }) => audience || "no audience", "audience"),
  ),
});

export const kinds: Family = {
  PersistentVolumeClaim: { object: claim, update: claimUpdate },
  PersistentVolume: {
    object: fields<k8s.PersistentVolume>({ spec: volumeSpec }, classAnnotation),
    update: volumeUpdate,
  },
  StorageClass: {
    object: storageClass,
    update: immutable("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
  },
  VolumeAttributesClass: {
    object: fields<k8s.VolumeAttributesClass>({
      driverName: required(caselessQualifiedName),
      parameters: required(
        all(
          parameters,
          must((map) => !Object.values(map).includes(""), "cannot have an empty value"),
        ),
      ),
    }),
    update: immutable("driverName", "parameters"),
  },
  CSIDriver: {
    object: fields<k8s.CSIDriver>({ spec: csiDriverSpec }),
    update(driver: k8s.CSIDriver, old: k8s.CSIDriver, at) {
      immutable("spec.volumeLifecycleModes")(driver, old, at);
      if (driver.spec.attachRequired !== old.spec.attachRequired) at.child("spec.attachedRequired").error(IMMUTABLE);
    },
  },
};
