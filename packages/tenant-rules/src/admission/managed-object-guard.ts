import {
  type AdmissionRequest,
  andThen,
  type Context,
  type Finding,
  isKubernetesController,
  type KubeObject,
  type MaybePromise,
  type Operation,
  type ResourceRule,
  type Validator,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { WHO_ADMINISTERS } from "../administrators.js";
import { HAS_TENANT, writesOf } from "../matches.js";
import { BINDING_PREFIX } from "../names.js";
import { objectKey, objectsIn } from "../namespace-objects.js";
import type { GroupResource } from "../object-resources.js";
import type { PolicyContext } from "../policy-context.js";
import { Report } from "../report.js";
import { Requester } from "../requester.js";
import { RBAC_GROUP, ROLE_BINDING_KIND } from "../roles.js";
import { MissingTenant } from "../tenant-version.js";
import { OBJECT_POLICY } from "./object-validators.js";
import { type TenantNamespace, tenantNamespaceOf } from "./tenant-namespace.js";

/** Keeps all but administrators from the RoleBindings and other objects that the controllers keep in a namespace. */
export function managedObjectGuards(
  { directory, where, viewOf }: PolicyContext,
  resources: readonly GroupResource[],
): Validator[] {
  function validate(request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]> {
    const { userInfo, operation, kind } = request;
    // Kubernetes' controllers keep a Deployment's annotations, and empty a namespace that is being deleted.
    const isKubernetes = operation !== "CREATE" && isKubernetesController(userInfo);
    if (isKubernetes || context.cluster.isBackgroundScan || directory.isListedAdministrator(userInfo)) return [];
    const cluster = viewOf(context);
    return andThen(tenantNamespaceOf(namespaceOf(request), userInfo, directory, cluster), (found) => {
      const object = request.oldObject ?? request.object ?? {};
      const rule = found && !found.namespace.metadata?.deletionTimestamp && ruleThatKeeps(object, request, found);
      if (!rule) return [];
      return andThen(new Requester(userInfo, directory, cluster).isAdministrator(), (isAdministrator) => {
        const report = new Report(found.tenant.name);
        const what = `the ${kind.kind} "${object.metadata?.name ?? ""}" is managed`;
        const advice = `only an administrator may ${operation.toLowerCase()} it; ${WHO_ADMINISTERS}`;
        if (!isAdministrator) report.deny(undefined, what, rule, advice);
        return report.findings;
      });
    });
  }
  const rulesFor = (operations: Operation[]): ResourceRule[] =>
    [{ group: RBAC_GROUP, resource: "rolebindings" }, ...resources].map(({ group, resource }) => ({
      ...writesOf(resource, [group]),
      operations,
    }));
  const common = { name: OBJECT_POLICY, allowsExceptions: false, readsOnly: true, validate };
  return [
    { ...common, id: `${OBJECT_POLICY}/objects.names`, match: { ...where, resourceRules: rulesFor(["CREATE"]) } },
    {
      ...common,
      id: `${OBJECT_POLICY}/objects.changes`,
      exempts: "finalizer-removal",
      // By the label, so that no other deletion waits for a webhook.
      match: { ...where, objectSelector: HAS_TENANT, resourceRules: rulesFor(["UPDATE", "DELETE"]) },
    },
  ];
}

/** It goes by the name, so an owner's copy of a managed object stays the owner's, label and all. */
function ruleThatKeeps(
  { metadata: { name = "" } = {} }: KubeObject,
  { kind, operation }: AdmissionRequest,
  { tenant, namespace }: TenantNamespace,
): string | undefined {
  // There is no telling what an invalid Tenant keeps. Other writes are denied there already.
  if (tenant.fault) return operation === "DELETE" && !(tenant instanceof MissingTenant) ? "spec" : undefined;
  if (kind.group === RBAC_GROUP && kind.kind === ROLE_BINDING_KIND.kind && name.startsWith(BINDING_PREFIX))
    return "its owners and permissions";
  return objectsIn(tenant.spec.objects, namespace.metadata).get(objectKey(kind, name))?.path;
}
