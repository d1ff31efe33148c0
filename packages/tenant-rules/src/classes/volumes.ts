import {
  type AdmissionRequest,
  andThen,
  getOwn,
  type GroupVersionKind,
  isKubernetesController,
  jsonEqual,
  type k8s,
  type MaybePromise,
  NAMESPACE_KIND,
  type Validator,
} from "@pratique/core";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { HAS_TENANT } from "../matches.js";
import { TENANT_LABEL } from "../names.js";
import type { PolicyContext } from "../policy-context.js";
import { Report } from "../report.js";

type Claim = k8s.PersistentVolumeClaim;

export const VOLUME_KIND: GroupVersionKind = { group: "", version: "v1", kind: "PersistentVolume" };
export const CLAIM_KIND: GroupVersionKind = { ...VOLUME_KIND, kind: "PersistentVolumeClaim" };

const RULE = "volume ownership";

/** A scan asks about claims that were bound long ago. The API server clears the status of a new one. */
const isBound = (claim: Claim): boolean => claim.status?.phase === "Bound";

const termFor = (tenant: string): k8s.LabelSelectorRequirement => ({
  key: TENANT_LABEL,
  operator: "In",
  values: [tenant],
});

/** A claim with neither a selector nor a volume gets no term, since no volume is provisioned for one with a selector. */
export function setVolumeSelector(tenant: string, claim: Claim, old: Claim | null | undefined): void {
  const { spec } = claim;
  if (!spec) return;
  // A selector cannot change, so an update only gets back the term that applying the same manifest again would drop.
  const terms = old?.spec?.selector?.matchExpressions?.filter(({ key }) => key === TENANT_LABEL);
  const isStatic = (spec.selector != null || Boolean(spec.volumeName)) && !isBound(claim);
  const wanted = old ? terms : isStatic ? [termFor(tenant)] : undefined;
  if (!wanted?.length || (old && jsonEqual(spec.selector, old.spec?.selector))) return;
  const selector = (spec.selector ??= {});
  if (selector.matchLabels) delete selector.matchLabels[TENANT_LABEL];
  const others = (selector.matchExpressions ?? []).filter(({ key }) => key !== TENANT_LABEL);
  selector.matchExpressions = [...others, ...wanted];
}

export function validateVolume(
  claim: Claim,
  { oldObject, userInfo }: AdmissionRequest,
  { tenant, directory, cluster }: TenantNamespace,
  report: Report,
): MaybePromise<void> {
  const old = oldObject as Claim | null | undefined;
  const { selector, volumeName } = claim.spec ?? {};
  if (isBound(old ?? claim) && (old ?? claim).spec?.volumeName) return;
  const selectsOwn =
    getOwn(selector?.matchLabels, TENANT_LABEL) === tenant.name ||
    selector?.matchExpressions?.some((term) => jsonEqual(term, termFor(tenant.name)));
  const advice = `allowed: a volume with the label ${TENANT_LABEL}=${tenant.name}`;
  if (!old && selector && !selectsOwn)
    report.deny("spec.selector", "a selector that can match the volumes of others is denied", RULE, advice);
  if (!volumeName || volumeName === old?.spec?.volumeName) return;
  return andThen(cluster.get(VOLUME_KIND, volumeName), (volume) => {
    const owner = directory.tenantNameOf(volume);
    // Kubernetes binds a new volume before our controller can have labelled it.
    if (owner === tenant.name || (old && owner === undefined && isKubernetesController(userInfo))) return;
    // One message for all, so that it tells nothing of the volumes of others.
    const what = `the volume "${volumeName}" does not exist or is not this Tenant's, and is denied`;
    report.deny("spec.volumeName", what, RULE, advice);
  });
}

/**
 * Kubernetes writes the volume's half of a binding first, whatever its label. With that half alone the volume would be
 * lost to its Tenant, and deleting the claim would apply its reclaim policy.
 */
export function claimRefValidator({ directory, viewOf }: PolicyContext): Validator {
  const resources = ["persistentvolumes"];
  return {
    name: "tenant-rules",
    id: "tenant-rules/volumes.claimRef",
    match: {
      objectSelector: HAS_TENANT,
      resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], resources, operations: ["UPDATE"], scope: "Cluster" }],
    },
    readsOnly: true,
    async validate({ object, oldObject }, context) {
      const [volume, old] = [object, oldObject] as (k8s.PersistentVolume | undefined)[];
      const { namespace = "", name = "", uid } = volume?.spec?.claimRef ?? {};
      const owner = directory.tenantNameOf(object ?? undefined);
      if (!uid || uid === old?.spec?.claimRef?.uid || owner === undefined || directory.isSkipped(namespace)) return [];
      const cluster = viewOf(context);
      const tenant = directory.tenantNameOf(await cluster.get(NAMESPACE_KIND, namespace));
      if (tenant === undefined || tenant === owner) return [];
      // A claim that names the volume has been judged, and may have an exception.
      const claim: Claim | undefined = await cluster.get(CLAIM_KIND, name, namespace);
      if (claim?.spec?.volumeName && claim.spec.volumeName === volume?.metadata?.name) return [];
      const report = new Report(owner);
      const what = `the claim ${namespace}/${name} is another Tenant's, and is denied`;
      report.deny("spec.claimRef", what, RULE, `to hand the volume over, change its label ${TENANT_LABEL}`);
      return report.findings;
    },
  };
}
