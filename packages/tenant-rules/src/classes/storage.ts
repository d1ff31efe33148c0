import { andThen, type ClusterView, getOwn, type k8s, type MaybePromise } from "@pratique/core";
import { inTurn } from "../in-turn.js";
import type { Report } from "../report.js";
import type { ClassList, ClassName } from "./class-list.js";

type Claim = k8s.PersistentVolumeClaim;

/** It is older than the field, and Kubernetes still prefers it. */
const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
const DEFAULT_ANNOTATIONS = ["", "beta."].map((stage) => `storageclass.${stage}kubernetes.io/is-default-class`);

function classNamesIn(claim: Claim | null | undefined): [ClassName, ClassName] {
  return [
    { field: "spec.storageClassName", name: claim?.spec?.storageClassName },
    {
      field: `metadata.annotations[${CLASS_ANNOTATION}]`,
      name: getOwn(claim?.metadata?.annotations, CLASS_ANNOTATION),
    },
  ];
}

/** The class that Kubernetes goes by, of a claim or a volume. */
export function storageClassOf(object: Claim | k8s.PersistentVolume): string {
  return getOwn(object.metadata?.annotations, CLASS_ANNOTATION) ?? object.spec?.storageClassName ?? "";
}

/** On an update, only a claim with no class can still get one, as when the cluster gets a default. */
export function setStorageClass(
  { defaultName, type }: ClassList,
  claim: Claim,
  old: Claim | null | undefined,
  cluster: ClusterView,
): MaybePromise<void> {
  const [{ name: inField }, { name: inAnnotation }] = classNamesIn(claim);
  const named = inAnnotation ?? inField;
  if (old && (named == null || classNamesIn(old).some(({ name }) => name != null))) return;
  const write = (): void => {
    if (inAnnotation != null && claim.metadata?.annotations) claim.metadata.annotations[CLASS_ANNOTATION] = defaultName;
    if (inAnnotation == null || inField === named) (claim.spec ??= {}).storageClassName = defaultName;
  };
  if (named == null) write();
  if (!named || named === defaultName) return;
  return andThen(cluster.get(type.kind, named), (found) => {
    if (DEFAULT_ANNOTATIONS.some((key) => getOwn(found?.metadata?.annotations, key) === "true")) write();
  });
}

/** An update is judged only where it changes the class, so that an older claim can still be bound and resized. */
export function validateStorageClass(
  list: ClassList,
  claim: Claim,
  old: Claim | null | undefined,
  cluster: ClusterView,
  report: Report,
): MaybePromise<void> {
  if (!old) return list.require(classNamesIn(claim), cluster, report);
  const had = classNamesIn(old).map(({ name }) => name);
  const changed = classNamesIn(claim).filter(({ name }) => !had.includes(name));
  return inTurn(changed, (place) => list.check(place, cluster, report));
}
