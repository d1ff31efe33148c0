import {
  type AdmissionRequest,
  andThen,
  getOwn,
  type GroupVersionKind,
  isKubernetesController,
  jsonEqual,
  type k8s,
  type MaybePromise,
} from "@pratique/core";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { TENANT_LABEL } from "../names.js";
import type { Report } from "../report.js";

type Claim = k8s.PersistentVolumeClaim;

export const VOLUME_KIND: GroupVersionKind = { group: "", version: "v1", kind: "PersistentVolume" };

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
