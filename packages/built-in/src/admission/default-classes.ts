import type { k8s, KubeObject } from "@pratique/core";

const STORAGE_MARKS = [
  "storageclass.kubernetes.io/is-default-class",
  "storageclass.beta.kubernetes.io/is-default-class",
];
const INGRESS_MARKS = ["ingressclass.kubernetes.io/is-default-class"];

export function storageClassOf({ metadata, spec }: k8s.PersistentVolumeClaim): string | undefined {
  return metadata?.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec?.storageClassName;
}

/** An empty name asks for no class, and stays. */
export function withDefaultStorageClass(
  claim: k8s.PersistentVolumeClaim,
  classes: readonly k8s.StorageClass[],
): k8s.PersistentVolumeClaim {
  const storageClassName = storageClassOf(claim) === undefined ? defaultAmong(classes, STORAGE_MARKS) : undefined;
  return storageClassName ? { ...claim, spec: { ...claim.spec, storageClassName } } : claim;
}

export function withDefaultIngressClass(ingress: k8s.Ingress, classes: readonly k8s.IngressClass[]): k8s.Ingress {
  const own = ingress.spec?.ingressClassName ?? ingress.metadata?.annotations?.["kubernetes.io/ingress.class"];
  const ingressClassName = own === undefined ? defaultAmong(classes, INGRESS_MARKS) : undefined;
  return ingressClassName ? { ...ingress, spec: { ...ingress.spec, ingressClassName } } : ingress;
}

/** Of several, the newest holds, and of those the first by name. */
function defaultAmong(classes: readonly Pick<KubeObject, "metadata">[], marks: string[]): string | undefined {
  const order = (a = "", b = ""): number => Number(a > b) - Number(a < b);
  return classes
    .map(({ metadata = {} }) => metadata)
    .filter(({ annotations }) => marks.some((mark) => annotations?.[mark] === "true"))
    .sort((a, b) => order(b.creationTimestamp ?? "", a.creationTimestamp ?? "") || order(a.name, b.name))[0]?.name;
}
