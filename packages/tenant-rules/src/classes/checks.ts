import type { AdmissionRequest, Draft, k8s, MaybePromise, ResourceRule } from "@pratique/core";
import type { ObjectCheck } from "../admission/object-checks.js";
import type { TenantNamespace } from "../admission/tenant-namespace.js";
import { writesOf } from "../matches.js";
import type { Report } from "../report.js";
import { GATEWAY_GROUP } from "../gateway-routes.js";
import type { ClassList } from "./class-list.js";
import { validateDeviceClasses } from "./devices.js";
import { setGatewayClass, validateGatewayClass } from "./gateways.js";
import { mergeNodeSelector, setPriorityClass, setRuntimeClass, validateNodeSelector } from "./pods.js";
import { setStorageClass, validateStorageClass } from "./storage.js";
import { CLASS_TYPES, classesOf, type TenantClasses } from "./tenant-classes.js";
import { setVolumeSelector, validateVolume } from "./volumes.js";

/** One thing that a Tenant sets on objects. Reading `draft.object` makes a copy, so it is read only if there is work. */
export interface ObjectChange {
  id: string;
  rule: ResourceRule;
  run(draft: Draft, tenantNamespace: TenantNamespace, request: AdmissionRequest, report: Report): MaybePromise<void>;
}

const creationsOf = (rule: ResourceRule): ResourceRule => ({ ...rule, operations: ["CREATE"] });

const NEW_PODS = creationsOf(writesOf("pods"));
const CLAIMS = writesOf("persistentvolumeclaims");
const GATEWAYS = writesOf("gateways", [GATEWAY_GROUP]);
/** Their specs cannot change. */
const DEVICE_CLAIMS = ["resourceclaims", "resourceclaimtemplates"].map((resource) =>
  creationsOf(writesOf(resource, [CLASS_TYPES.device.kind.group])),
);

function classCheck(
  sort: keyof TenantClasses,
  resourceRules: ResourceRule[],
  run: (list: ClassList, request: AdmissionRequest, where: TenantNamespace, report: Report) => MaybePromise<void>,
): ObjectCheck {
  return {
    id: CLASS_TYPES[sort].path.slice("spec.".length),
    resourceRules,
    run(_object, _rules, report, request, where) {
      const list = classesOf(where.tenant.spec)[sort];
      return list && run(list, request, where, report);
    },
  };
}

const podClassCheck = (sort: "priority" | "runtime"): ObjectCheck =>
  classCheck(sort, [NEW_PODS], (list, { object }, { cluster }, report) => {
    const name = (object as k8s.Pod).spec?.[`${sort}ClassName`];
    return name ? list.check({ field: `spec.${sort}ClassName`, name }, cluster, report) : undefined;
  });

/** The checks of classes, volumes and nodes. */
export const CLASS_CHECKS: readonly ObjectCheck[] = [
  podClassCheck("priority"),
  podClassCheck("runtime"),
  {
    id: "nodeSelector",
    resourceRules: [NEW_PODS],
    run(pod, _rules, report, _request, { tenant }) {
      const { nodeSelector } = tenant.spec.source;
      if (nodeSelector) validateNodeSelector(nodeSelector, pod, report);
    },
  },
  classCheck("storage", [CLAIMS], (list, { object, oldObject }, { cluster }, report) =>
    validateStorageClass(list, object ?? {}, oldObject, cluster, report),
  ),
  {
    id: "volumes",
    resourceRules: [CLAIMS],
    run: (claim, _rules, report, request, where) => validateVolume(claim, request, where, report),
  },
  classCheck("gateway", [GATEWAYS], (list, { object, kind }, { cluster }, report) =>
    validateGatewayClass(list, object ?? {}, kind, cluster, report),
  ),
  classCheck("device", DEVICE_CLAIMS, (list, { object, kind }, { cluster }, report) =>
    validateDeviceClasses(list, object ?? {}, kind, cluster, report),
  ),
];

function classDefault(
  sort: keyof TenantClasses,
  rule: ResourceRule,
  run: (list: ClassList, ...rest: Parameters<ObjectChange["run"]>) => MaybePromise<void>,
): ObjectChange {
  return {
    id: `set${CLASS_TYPES[sort].kind.kind}`,
    rule,
    run(draft, where, request, report) {
      const list = classesOf(where.tenant.spec)[sort];
      return list?.defaultName ? run(list, draft, where, request, report) : undefined;
    },
  };
}

export const CLASS_CHANGES: readonly ObjectChange[] = [
  classDefault("priority", NEW_PODS, (list, { object }, { cluster }, _request, report) =>
    setPriorityClass(list, object, cluster, report),
  ),
  classDefault("runtime", NEW_PODS, (list, { object }) => setRuntimeClass(list, object)),
  {
    id: "setNodeSelector",
    rule: NEW_PODS,
    run(draft, { tenant }) {
      const { nodeSelector } = tenant.spec.source;
      if (nodeSelector) mergeNodeSelector(nodeSelector, draft);
    },
  },
  classDefault("storage", CLAIMS, (list, { object }, { cluster }, { oldObject }) =>
    setStorageClass(list, object, oldObject, cluster),
  ),
  {
    id: "setVolumeSelector",
    rule: CLAIMS,
    run: ({ object }, { tenant }, { oldObject }) => setVolumeSelector(tenant.name, object, oldObject),
  },
  classDefault("gateway", GATEWAYS, (list, { object }) => setGatewayClass(list, object)),
];
