import {
  type AdmissionRequest,
  andThen,
  type ClusterView,
  type Context,
  type Finding,
  type Host,
  isKubernetesController,
  isRecord,
  isNamespaceKind,
  type KubeObject,
  type MatchResources,
  type MaybePromise,
  NAMESPACE_KIND,
  type ResourceRule,
  type UserInfo,
  type Validator,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { WHO_ADMINISTERS } from "../administrators.js";
import { ANY_OBJECT } from "../matches.js";
import { TENANT_KIND, TENANT_LABEL } from "../names.js";
import type { PolicyContext } from "../policy-context.js";
import { Report } from "../report.js";
import { Requester } from "../requester.js";
import { NAMESPACE_POLICY } from "./namespace-policies.js";
import { OBJECT_POLICY } from "./object-validators.js";

const CHANGES: ResourceRule["operations"] = ["CREATE", "UPDATE", "DELETE"];
const OBJECTS: ResourceRule[] = [
  { ...ANY_OBJECT, operations: CHANGES },
  { ...ANY_OBJECT, resources: ["*/scale"] },
  { ...ANY_OBJECT, apiGroups: [""], resources: ["pods/ephemeralcontainers", "pods/resize", "pods/eviction"] },
];
const NAMESPACES: ResourceRule = {
  apiGroups: [""],
  apiVersions: ["v1"],
  resources: ["namespaces"],
  operations: CHANGES,
};

/** Freezes the namespaces of the Tenants that are `cordoned`. */
export class Cordon {
  /** Undefined where there is no watch to tell which Tenants they are. */
  #tenants: Set<string> | undefined;

  constructor(private readonly context: PolicyContext) {}

  /** Once Tenants are cached, has the policies match only the cordoned ones, so that no other deletion waits for them. */
  follow({ connection, refresh, signal }: Host): void {
    if (!connection || !refresh) return;
    const { directory } = this.context;
    const isCordoned = ({ spec }: KubeObject): boolean => isRecord(spec) && spec.cordoned === true;
    const given = directory.given.list().filter(isCordoned);
    const tenants = (this.#tenants = new Set(given.map(({ metadata }) => metadata?.name ?? "")));
    connection.informers.hold(TENANT_KIND, signal).subscribe(({ type, object }) => {
      const name = object.metadata?.name ?? "";
      // A selector takes no longer value, and neither does a namespace's label.
      if (directory.given.get(name) || name.length > 63) return;
      if (tenants.has(name) === (type !== "DELETED" && isCordoned(object))) return;
      if (!tenants.delete(name)) tenants.add(name);
      refresh();
    });
    refresh();
  }

  get validators(): Validator[] {
    const values = this.#tenants && [...this.#tenants].sort();
    if (values?.length === 0) return [];
    const where: MatchResources = values
      ? { namespaceSelector: { matchExpressions: [{ key: TENANT_LABEL, operator: "In", values }] } }
      : this.context.where;
    const validator = (name: string, resourceRules: ResourceRule[]): Validator => ({
      name,
      id: `${name}/cordoned`,
      match: { ...where, resourceRules },
      exempts: "finalizer-removal",
      readsOnly: true,
      validate: (request, context) => this.#validate(request, context),
    });
    return [validator(OBJECT_POLICY, OBJECTS), validator(NAMESPACE_POLICY, [NAMESPACES])];
  }

  #validate(request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]> {
    const { directory, viewOf } = this.context;
    const { userInfo, operation, kind } = request;
    const cluster = viewOf(context);
    const namespace: MaybePromise<KubeObject | null | undefined> = isNamespaceKind(kind)
      ? (request.oldObject ?? request.object)
      : cluster.get(NAMESPACE_KIND, namespaceOf(request));
    const found = andThen(namespace, (stored) => directory.find(directory.tenantNameOf(stored), cluster));
    return andThen(found, (tenant) => {
      if (!tenant?.spec.source.cordoned || context.cluster.isBackgroundScan) return [];
      if (isKubernetes(userInfo) || changesNothing(request)) return [];
      const passes = andThen(
        new Requester(userInfo, directory, cluster).isAdministrator(),
        (isAdministrator) => isAdministrator || drainsNodes(request, cluster),
      );
      return andThen(passes, (passed) => {
        const report = new Report(tenant.name);
        const advice = `the Tenant is cordoned, so only an administrator may change its namespaces; ${WHO_ADMINISTERS}`;
        if (!passed)
          report.deny(undefined, `the request to ${operation.toLowerCase()} is denied`, "spec.cordoned", advice);
        return report.findings;
      });
    });
  }
}

/** The kubelet ends a Pod's deletion, and the scheduler preempts. */
function isKubernetes(user: UserInfo): boolean {
  const isNode = user.groups?.includes("system:nodes") === true;
  return isNode || user.username === "system:kube-scheduler" || isKubernetesController(user);
}

function changesNothing({ resource: { group, resource } }: AdmissionRequest): boolean {
  return group === "authorization.k8s.io" || (resource === "events" && (group === "" || group === "events.k8s.io"));
}

/** An owner's eviction is a deletion by another name, but nodes must still be drained. */
function drainsNodes({ subResource, userInfo: user }: AdmissionRequest, cluster: ClusterView): MaybePromise<boolean> {
  if (subResource !== "eviction") return false;
  const resourceAttributes = { verb: "create", group: "", resource: "pods", subresource: "eviction" };
  return andThen(cluster.authorize({ user, resourceAttributes }), ({ allowed }) => allowed);
}
