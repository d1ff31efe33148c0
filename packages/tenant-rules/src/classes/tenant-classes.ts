import type { CompiledSpec } from "../compiled-spec.js";
import { GATEWAY_GROUP } from "../gateway-routes.js";
import type { AllowedClasses } from "../schema/classes.js";
import { ClassList, type ClassType } from "./class-list.js";

const type = (group: string, kind: string, noun: string, field: string): ClassType => ({
  kind: { group, version: "v1", kind },
  noun,
  article: "a",
  path: `spec.${field}`,
});

export const CLASS_TYPES = {
  storage: type("storage.k8s.io", "StorageClass", "storage class", "storageClasses"),
  priority: type("scheduling.k8s.io", "PriorityClass", "priority class", "priorityClasses"),
  runtime: type("node.k8s.io", "RuntimeClass", "runtime class", "runtimeClasses"),
  gateway: type(GATEWAY_GROUP, "GatewayClass", "gateway class", "gatewayOptions.allowedClasses"),
  device: type("resource.k8s.io", "DeviceClass", "device class", "deviceClasses"),
};

/** A list that is absent restricts nothing. */
export type TenantClasses = Record<keyof typeof CLASS_TYPES, ClassList | undefined>;

const compiled = new WeakMap<CompiledSpec, TenantClasses>();

export function classesOf(spec: CompiledSpec): TenantClasses {
  let classes = compiled.get(spec);
  if (classes) return classes;
  const { source } = spec;
  const list = (of: ClassType, allowed: AllowedClasses | undefined): ClassList | undefined =>
    allowed && new ClassList(of, allowed);
  classes = {
    storage: list(CLASS_TYPES.storage, source.storageClasses),
    priority: list(CLASS_TYPES.priority, source.priorityClasses),
    runtime: list(CLASS_TYPES.runtime, source.runtimeClasses),
    gateway: list(CLASS_TYPES.gateway, source.gatewayOptions?.allowedClasses),
    device: list(CLASS_TYPES.device, source.deviceClasses),
  };
  compiled.set(spec, classes);
  return classes;
}
