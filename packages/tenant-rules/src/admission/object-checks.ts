import type { AdmissionRequest, KubeObject, MaybePromise, ResourceRule } from "@pratique/core";
import { CLASS_CHECKS } from "../classes/checks.js";
import { ANY_OBJECT, HOSTNAME_HOLDERS, INGRESSES, POD_SUBRESOURCE, writesOf } from "../matches.js";
import type { Report } from "../report.js";
import { ingressTypeOf, validateHostnames } from "../rules/hostnames.js";
import { validateMetadata } from "../rules/metadata.js";
import { validateResources } from "../rules/resources.js";
import type { RuleSet } from "../rules/rule-set.js";
import { SERVICE_CHECKS } from "../rules/services.js";
import { validateImages, validateQosClass, validateScheduler } from "../rules/workloads.js";
import type { TenantNamespace } from "./tenant-namespace.js";

/** One check of the objects in a Tenant's namespaces. */
export interface ObjectCheck {
  /** The end of its policy's id: the field of a Tenant that it enforces. Exceptions name it, so it must not change. */
  id: string;
  resourceRules: ResourceRule[];
  run(
    object: KubeObject,
    rules: RuleSet,
    report: Report,
    request: AdmissionRequest,
    tenantNamespace: TenantNamespace,
  ): MaybePromise<void>;
}

const PODS = [writesOf("pods"), POD_SUBRESOURCE.ephemeralcontainers];

const ingressCheck = (
  field: string,
  run: (ingress: KubeObject, tenantNamespace: TenantNamespace, report: Report) => MaybePromise<void>,
): ObjectCheck => ({
  id: `ingressOptions.${field}`,
  resourceRules: [INGRESSES],
  run: (ingress, _rules, report, _request, tenantNamespace) => run(ingress, tenantNamespace, report),
});

/** Those that go by the request alone, in running order. */
export const OBJECT_CHECKS: readonly ObjectCheck[] = [
  {
    id: "metadata",
    resourceRules: [ANY_OBJECT],
    run: (object, rules, report, { kind }) => validateMetadata(rules.metadataFor(kind), object, report),
  },
  {
    id: "workloads.registries",
    resourceRules: PODS,
    run: (pod, { workloads }, report) => validateImages(workloads, pod, report),
  },
  {
    id: "workloads.qosClasses",
    resourceRules: PODS,
    run: (pod, { workloads }, report) => validateQosClass(workloads, pod, report),
  },
  {
    id: "workloads.schedulers",
    resourceRules: PODS,
    run: (pod, { workloads }, report) => validateScheduler(workloads, pod, report),
  },
  {
    id: "workloads.resources",
    resourceRules: [writesOf("pods"), POD_SUBRESOURCE.resize],
    run: (pod, { resources }, report) => validateResources(resources, pod, report),
  },
  ...Object.entries(SERVICE_CHECKS).map(([field, validate]): ObjectCheck => ({
    id: `services.${field}`,
    resourceRules: [writesOf("services")],
    run: ({ spec }, { services }, report) => validate(services, spec ?? {}, report),
  })),
  {
    id: "ingress.hostnames",
    resourceRules: [INGRESSES, HOSTNAME_HOLDERS],
    run(object, { hostnames }, report, { kind }) {
      const type = ingressTypeOf(kind);
      if (type) validateHostnames(hostnames, type, object, report);
    },
  },
  ingressCheck("allowWildcardHostnames", (ingress, { tenant }, report) =>
    tenant.spec.ingress.validateWildcards(ingress, report),
  ),
  ingressCheck("allowedHostnames", (ingress, { tenant }, report) => tenant.spec.ingress.validateHosts(ingress, report)),
  ingressCheck("allowedClasses", (ingress, { tenant, cluster }, report) =>
    tenant.spec.ingress.validateClass(ingress, cluster, report),
  ),
  ...CLASS_CHECKS,
];
