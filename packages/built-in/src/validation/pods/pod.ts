import { isDnsSubdomain, jsonEqual, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "../field-path.js";
import { format } from "../formats.js";
import { hostnameSafeName, nameOf } from "../metadata.js";
import { type Family, fields, IMMUTABLE, listed, onCreate, quote, type Rule, type UpdateRule } from "../rules.js";
import { checkPodAnnotations } from "./annotations.js";
import { eachContainer, type PodSpec } from "./containers.js";
import { withoutGatedFields } from "./gated-fields.js";
import { newPodSpec, podSpec, podTemplate } from "./pod-spec.js";

type Pod = Sparse<k8s.Pod>;

const FIXED_ANNOTATIONS = /^(container\.apparmor\.security\.beta\.kubernetes\.io\/|kubernetes\.io\/config\.mirror$)/;

const trimmedImage = format((image) => image === image.trim(), "without spaces around it");

/** These hold for a Pod, but not for a template. */
const podOnly: Rule<Pod> = ({ metadata = {}, spec = {} }, at) => {
  const specAt = at.child("spec");
  if (metadata.annotations) checkPodAnnotations(metadata.annotations, spec, at.child("metadata.annotations"), specAt);
  eachContainer(({ image = "" }, place) => trimmedImage(image, place.child("image")))(spec, specAt);
  const claims = new Set(spec.volumes?.map(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName));
  spec.volumes?.forEach(({ name = "", ephemeral }, i) => {
    const place = specAt.child("volumes").item(i);
    const claim = `${nameOf(metadata)}-${name}`;
    if (ephemeral && (!isDnsSubdomain(claim) || claims.has(claim)))
      place
        .child("name")
        .error(`gives its claim the name ${quote(claim)}, which is not valid, or is another volume's claim`);
  });
};

const newPod: Rule<Pod> = ({ spec = {} }, at) => {
  newPodSpec(spec, at.child("spec"));
  if (spec.nodeName && spec.schedulingGates) at.child("spec.nodeName").error("cannot be set beside schedulingGates");
};

function checkPermittedChanges(spec: PodSpec, old: PodSpec, at: FieldPath): void {
  if (old.activeDeadlineSeconds !== undefined && (spec.activeDeadlineSeconds ?? Infinity) > old.activeDeadlineSeconds)
    at.child("activeDeadlineSeconds").error(`can only be lowered, from ${old.activeDeadlineSeconds}`);
  const keyOf = ({ key, operator, value, effect }: Sparse<k8s.Toleration>): string =>
    [key, operator, value, effect].join(" ");
  const tolerations = new Set(spec.tolerations?.map(keyOf));
  if (old.tolerations?.some((toleration) => !tolerations.has(keyOf(toleration))))
    at.child("tolerations").error("can only be added to, or have their tolerationSeconds changed");
  const gates = new Set(old.schedulingGates?.map(({ name }) => name));
  spec.schedulingGates?.forEach(({ name }, i) => {
    if (!gates.has(name))
      at.child("schedulingGates").item(i).child("name").error("cannot be added to a Pod that exists");
  });
}

/** A Pod that waits at a scheduling gate can still be confined to fewer nodes. */
function checkNarrowing(spec: PodSpec, old: PodSpec, at: FieldPath): void {
  if (Object.entries(old.nodeSelector ?? {}).some(([key, value]) => spec.nodeSelector?.[key] !== value))
    at.child("nodeSelector").error("can only be added to");
  const [terms = [], oldTerms = []] = [spec, old].map(
    ({ affinity }) => affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [],
  );
  const place = at.child("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
  if (oldTerms.length > 0 && terms.length !== oldTerms.length) {
    place.error("cannot gain or lose terms");
    return;
  }
  oldTerms.forEach((term, i) => {
    const isKept = (list: "matchExpressions" | "matchFields"): boolean =>
      (term[list] ?? []).every((requirement, j) => jsonEqual(requirement, terms[i]?.[list]?.[j]));
    if (!isKept("matchExpressions") || !isKept("matchFields")) place.item(i).error("can only be added to, at its end");
  });
}

function fixedPart(given: PodSpec, old: PodSpec): Record<string, unknown> {
  const spec = withoutGatedFields(given);
  for (const container of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) delete container.image;
  const free = { activeDeadlineSeconds: null, tolerations: null, schedulingGates: null };
  if (!old.schedulingGates) return { ...spec, ...free };
  return { ...spec, ...free, nodeSelector: null, affinity: { ...spec.affinity, nodeAffinity: null } };
}

const podUpdate: UpdateRule<Pod> = ({ metadata, spec = {} }, { metadata: oldMetadata, spec: old = {} }, at) => {
  const specAt = at.child("spec");
  for (const key of Object.keys({ ...metadata?.annotations, ...oldMetadata?.annotations })) {
    if (FIXED_ANNOTATIONS.test(key) && metadata?.annotations?.[key] !== oldMetadata?.annotations?.[key])
      at.child("metadata.annotations").item(key).error(IMMUTABLE);
  }
  for (const list of ["containers", "initContainers"] as const) {
    if (spec[list]?.length !== old[list]?.length) {
      specAt.child(list).error("cannot gain or lose containers once the Pod exists");
      return;
    }
  }
  checkPermittedChanges(spec, old, specAt);
  if (old.schedulingGates) checkNarrowing(spec, old, specAt);
  const [now, before] = [fixedPart(spec, old), fixedPart(old, old)];
  const changed = Object.keys({ ...now, ...before }).filter((field) => !jsonEqual(now[field], before[field]));
  if (changed.length > 0)
    specAt.error(
      `${listed(changed, "and")} cannot be changed: an update of a Pod can change only images, tolerations and activeDeadlineSeconds`,
    );
};

export const kinds: Family = {
  Pod: {
    object: fields<k8s.Pod>({ spec: podSpec }, podOnly, onCreate(newPod), hostnameSafeName),
    update: podUpdate,
    warnsOnUpdate: () => false,
  },
  PodTemplate: {
    object: fields<k8s.PodTemplate>({ template: podTemplate }),
    warnsOnUpdate: (template: k8s.PodTemplate, old: k8s.PodTemplate) => !jsonEqual(template.template, old.template),
  },
};
