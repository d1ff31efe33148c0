import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { checkClaimSize, claimSpec } from "../claims.js";
import type { FieldPath } from "../field-path.js";
import { between, dnsLabel, dnsSubdomain, format, relativePath } from "../formats.js";
import { annotations, labels } from "../metadata.js";
import { notNegativeQuantity } from "../quantities.js";
import {
  all,
  each,
  eachUnindexed,
  exactlyOne,
  fields,
  must,
  quote,
  reportedAt,
  required,
  type Rule,
  uniqueBy,
  warning,
  when,
} from "../rules.js";
import { csiDriverName, oneSource, sharedSources } from "../volume-sources.js";
import { eachContainer, type PodSpec } from "./containers.js";
import { fieldRef, resourceFieldRef } from "./downward-api.js";

type Volume = Sparse<k8s.Volume>;

const mode: Rule<number> = (bits, at) => {
  if (bits < 0 || bits > 0o777) at.error(`must be from 0 to 0777 in octal (511), not ${bits}; the mode 0644 is 420`);
};

const filePath = required(all(relativePath, format(/^(?!\.\.[^/])/, 'a path that does not start with ".."')));

const items = each(fields<k8s.KeyToPath>({ key: required(), path: filePath, mode }));

const downwardItems = eachUnindexed(
  fields<k8s.DownwardAPIVolumeFile>(
    {
      path: filePath,
      mode,
      fieldRef: fieldRef("metadata.labels", "metadata.annotations"),
      resourceFieldRef: all(resourceFieldRef, fields<k8s.ResourceFieldSelector>({ containerName: required() })),
    },
    exactlyOne(["fieldRef", "resourceFieldRef"]),
  ),
);

const downwardAPI = fields<k8s.DownwardAPIVolumeSource>({
  defaultMode: mode,
  items: (files, at) => downwardItems(files, at.parent),
});

const namedItems = fields<k8s.SecretProjection>({ name: required(), items });

const PROJECTIONS = ["secret", "configMap", "downwardAPI", "serviceAccountToken"] as const;

const projection = fields<k8s.VolumeProjection>(
  {
    secret: namedItems,
    configMap: namedItems,
    downwardAPI,
    serviceAccountToken: fields<k8s.ServiceAccountTokenProjection>(
      { expirationSeconds: between(600, 2 ** 32) },
      ({ path = "" }, at) =>
        (path ? filePath : must<string>(Boolean, "is required"))(path, at.parent.parent.sibling("path")),
    ),
  },
  (source, at) => {
    const given = PROJECTIONS.filter((name) => source[name]);
    if (given.length > 1) at.error(`has ${given.join(" and ")}: give each a source of its own`);
    if (given.length === 0) at.warn("is empty, or needs a feature gate that is off by default");
  },
);

const pathsOf = (...sources: ({ items?: { path?: string }[] | null } | undefined)[]): string[] =>
  sources.flatMap((source) => source?.items?.map(({ path = "" }) => path) ?? []).filter(Boolean);

const projected = fields<k8s.ProjectedVolumeSource>(
  { defaultMode: mode, sources: each(projection) },
  ({ sources }, at) => {
    const seen = new Set<string>();
    for (const path of sources?.flatMap(({ secret, configMap, downwardAPI }) =>
      pathsOf(secret, configMap, downwardAPI),
    ) ?? []) {
      if (seen.has(path)) at.error(`has more than one file at ${quote(path)}`);
      seen.add(path);
    }
  },
);

/** One file would replace another, or the folder that another is in. */
function warnOfOverlaps({ secret, configMap, downwardAPI, projected }: Volume, at: FieldPath): void {
  const projectedPaths = (projected?.sources ?? []).flatMap((source) => [
    ...pathsOf(source.secret, source.configMap, source.downwardAPI),
    ...(source.serviceAccountToken?.path ? [source.serviceAccountToken.path] : []),
  ]);
  const paths = [...pathsOf(secret, configMap, downwardAPI), ...projectedPaths]
    .map((path) => path.replace(/\/?$/, "/"))
    .sort();
  paths.forEach((path, i) => {
    if (paths[i + 1]?.startsWith(path)) at.warn(`has files that overlap at ${quote(path.slice(0, -1))}`);
  });
}

const templateMetadata: Rule<Sparse<k8s.ObjectMeta>> = (metadata, at) => {
  fields<k8s.ObjectMeta>({ labels, annotations })(metadata, at);
  for (const field of Object.keys(metadata)) {
    if (field !== "labels" && field !== "annotations")
      at.child(field).error("cannot be set: a claim's template has only labels and annotations");
  }
};

const sources = {
  ...sharedSources,
  emptyDir: fields<k8s.EmptyDirVolumeSource>({ sizeLimit: notNegativeQuantity }),
  secret: fields<k8s.SecretVolumeSource>({ secretName: required(), defaultMode: mode, items }),
  configMap: fields<k8s.ConfigMapVolumeSource>({ name: required(), defaultMode: mode, items }),
  downwardAPI,
  projected,
  persistentVolumeClaim: fields<k8s.PersistentVolumeClaimVolumeSource>({ claimName: required() }),
  ephemeral: fields<k8s.EphemeralVolumeSource>({
    volumeClaimTemplate: required(
      fields<k8s.PersistentVolumeClaimTemplate>({ metadata: templateMetadata, spec: all(claimSpec, checkClaimSize) }),
    ),
  }),
  csi: fields<k8s.CSIVolumeSource>({
    driver: required(csiDriverName),
    nodePublishSecretRef: fields<k8s.LocalObjectReference>({
      name: required(reportedAt((at) => at.parent.sibling("name"), dnsSubdomain)),
    }),
  }),
  gitRepo: fields<k8s.GitRepoVolumeSource>(
    { repository: required(), directory: relativePath },
    warning("is deprecated: clone the repository into an emptyDir from an init container"),
  ),
};

const volume = fields<k8s.Volume>(
  { name: required(dnsLabel), ...sources },
  oneSource(Object.keys(sources)),
  ({ name = "", iscsi }, at) => {
    if (iscsi?.initiatorName !== undefined && `${name}:${iscsi.targetPortal ?? ""}`.length > 64)
      at.child("name").error("and targetPortal must be under 64 characters together when initiatorName is set");
  },
  warnOfOverlaps,
);

/** Without the feature gate ImageVolume, the API server drops an image volume and its mounts. */
export const volumes = all(
  each(when<Volume>(({ image }) => !image, volume)),
  uniqueBy(({ image, name }) => (image ? undefined : name), "name"),
);

export const mountedVolumesExist: Rule<PodSpec> = (spec, at) => {
  let byName: Map<string | undefined, Sparse<k8s.Volume>> | undefined;
  eachContainer((container, place) => {
    if (!container.volumeMounts && !container.volumeDevices) return;
    for (const list of ["volumeMounts", "volumeDevices"] as const) {
      container[list]?.forEach(({ name }, i) => {
        const found = (byName ??= new Map(spec.volumes?.map((one) => [one.name, one]))).get(name);
        const here = place.child(list).item(i).child("name");
        if (name && !found) here.error(`there is no volume named ${quote(name)}: add it to volumes`);
        else if (found && list === "volumeDevices" && !found.persistentVolumeClaim && !found.ephemeral)
          here.error("must name a persistentVolumeClaim or ephemeral volume");
      });
    }
  })(spec, at);
};
