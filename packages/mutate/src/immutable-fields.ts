import { type AdmissionRequest, type KubeObject, listOf, recordOf } from "@pratique/core";
import {
  accepting,
  type FieldGuard,
  fields,
  fixedContainers,
  immutable,
  immutableOnceSet,
  mutable,
  nameOf,
  storedContainers,
} from "./field-guards.js";

type Guards = Record<string, FieldGuard>;

const all = (guard: FieldGuard, ...names: string[]): Guards => Object.fromEntries(names.map((name) => [name, guard]));
const spec = (named: Guards, others?: FieldGuard): Guards => ({ spec: fields(named, others) });
const mutableIf = (condition: unknown): FieldGuard => (condition ? mutable : immutable);

/** Whether the second list has every item of the first. */
function within(some: unknown, others: unknown, keyOf: (item: unknown) => unknown = (item) => item): boolean {
  const keys = new Set(listOf(others).map(keyOf));
  return listOf(some).every((item) => keys.has(keyOf(item)));
}

function tolerationKey(toleration: unknown): string {
  const { key, operator, value, effect } = recordOf(toleration);
  return [key, operator, value, effect].join("\n");
}

function pod(stored: KubeObject): Guards {
  const container = fields({ image: mutable }, immutable);
  const whileGated = mutableIf(listOf(recordOf(stored.spec).schedulingGates).length);
  return spec(
    {
      ...all(fixedContainers(container), "containers", "initContainers"),
      ...all(whileGated, "nodeSelector", "affinity"),
      activeDeadlineSeconds: accepting((value, old) => old == null || Number(value) <= Number(old)),
      schedulingGates: accepting((value, old) => within(value, old, nameOf)),
      tolerations: accepting((value, old) => within(old, value, tolerationKey)),
    },
    immutable,
  );
}

function job(stored: KubeObject): Guards {
  const { suspend, completionMode } = recordOf(stored.spec);
  const scheduling = spec(all(mutable, "affinity", "nodeSelector", "tolerations", "schedulingGates"), immutable);
  return spec({
    ...all(immutable, "selector", "completionMode", "podFailurePolicy", "successPolicy"),
    ...all(immutable, "backoffLimitPerIndex", "managedBy"),
    completions: mutableIf(completionMode === "Indexed"),
    template: suspend && !recordOf(stored.status).startTime ? fields(scheduling) : immutable,
  });
}

const frozenData = (stored: KubeObject): Guards =>
  all(mutableIf(!stored.immutable), "immutable", "data", "binaryData", "stringData");
const selector = (): Guards => spec({ selector: immutable });
const wholeSpec = (): Guards => ({ spec: immutable });

/** By resource, what kube-apiserver 1.34 refuses to change in an update. */
const IMMUTABLE: Record<string, ((stored: KubeObject) => Guards) | undefined> = {
  "/pods": pod,
  "/pods/ephemeralcontainers": () => spec({ ephemeralContainers: storedContainers(immutable) }),
  "/pods/resize": () => spec(all(fixedContainers(mutable), "containers", "initContainers")),
  "/configmaps": frozenData,
  "/secrets": (stored) => ({ ...frozenData(stored), type: immutable }),
  "/services": (stored) =>
    spec({
      clusterIP: accepting((value, old) => !old || !value || value === old),
      clusterIPs: accepting((value, old) => !old || !value || listOf(value)[0] === listOf(old)[0]),
      loadBalancerClass: mutableIf(recordOf(stored.spec).type !== "LoadBalancer"),
    }),
  "/persistentvolumeclaims": (stored) =>
    spec(
      {
        ...all(immutableOnceSet, "volumeName", "storageClassName"),
        ...all(mutableIf(recordOf(stored.status).phase === "Bound"), "resources", "volumeAttributesClassName"),
      },
      immutable,
    ),
  "/persistentvolumes": () =>
    spec(
      {
        ...all(mutable, "capacity", "accessModes", "claimRef", "mountOptions", "persistentVolumeReclaimPolicy"),
        ...all(mutable, "storageClassName", "volumeAttributesClassName"),
        csi: fields({ controllerExpandSecretRef: immutableOnceSet }, immutable),
        nodeAffinity: immutableOnceSet,
      },
      immutable,
    ),
  "/nodes": () => spec(all(immutableOnceSet, "podCIDR", "podCIDRs", "providerID")),
  "/resourcequotas": () => spec({ scopes: immutable }),
  "apps/deployments": selector,
  "apps/replicasets": selector,
  "apps/daemonsets": selector,
  "apps/statefulsets": () =>
    spec(all(immutable, "selector", "serviceName", "volumeClaimTemplates", "podManagementPolicy")),
  "apps/controllerrevisions": () => ({ data: immutable }),
  "batch/jobs": job,
  "discovery.k8s.io/endpointslices": () => ({ addressType: immutable }),
  "networking.k8s.io/ingressclasses": () => spec({ controller: immutable }),
  "node.k8s.io/runtimeclasses": () => ({ handler: immutable }),
  "rbac.authorization.k8s.io/rolebindings": () => ({ roleRef: immutable }),
  "rbac.authorization.k8s.io/clusterrolebindings": () => ({ roleRef: immutable }),
  "resource.k8s.io/resourceclaims": wholeSpec,
  "resource.k8s.io/resourceclaimtemplates": wholeSpec,
  "scheduling.k8s.io/priorityclasses": () => all(immutable, "value", "preemptionPolicy"),
  "storage.k8s.io/storageclasses": () =>
    all(immutable, "provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
  "storage.k8s.io/volumeattachments": wholeSpec,
};

const NO_NEW_FINALIZER = { metadata: fields({ finalizers: accepting(within) }) };

/** Undefined if the request is no update, or nothing in its object is known to be immutable. */
export function immutableFieldsOf({
  resource,
  subResource,
  oldObject,
  operation,
}: AdmissionRequest): FieldGuard | undefined {
  if (operation !== "UPDATE" || !oldObject) return undefined;
  const guards =
    IMMUTABLE[`${resource.group}/${resource.resource}${subResource ? `/${subResource}` : ""}`]?.(oldObject);
  return oldObject.metadata?.deletionTimestamp ? fields({ ...guards, ...NO_NEW_FINALIZER }) : guards && fields(guards);
}
