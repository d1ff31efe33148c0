import {
  type AdmissionRequest,
  andThen,
  type ClusterIndex,
  type KubeObject,
  type MaybePromise,
  NAMESPACE_KIND,
} from "@pratique/core";
import { inTurn } from "../in-turn.js";
import type { Report } from "../report.js";
import { type Route, routeKeysOf, routesOf } from "../routes.js";
import type { TenantNamespace } from "./tenant-namespace.js";

/** An Ingress, by where it is. */
export interface IngressRef {
  namespace: string;
  name: string;
}

const indexIn = (group: string, version: string): ClusterIndex => ({
  kind: { group, version, kind: "Ingress" },
  keys: (ingress) => [...new Set(routesOf(ingress).flatMap(routeKeysOf))],
});

/** It covers `networking.k8s.io/v1beta1` too: a view finds an object under any version of its kind. */
export const INGRESSES_BY_ROUTE = indexIn("networking.k8s.io", "v1");
/** No cluster that Pratique connects to still serves this group. */
export const OLD_INGRESSES_BY_ROUTE = indexIn("extensions", "v1beta1");

/** Judges whether other Ingresses stand in the way of the one in a request. */
export class RouteConflicts {
  readonly self: IngressRef;

  constructor(
    private readonly request: AdmissionRequest,
    private readonly tenantNamespace: TenantNamespace,
    private readonly report: Report,
  ) {
    const name = request.object?.metadata?.name ?? request.name ?? "";
    this.self = { namespace: tenantNamespace.namespace.metadata?.name ?? "", name };
  }

  /** Denies each route that another Ingress in the view has. */
  findIn(indexes: readonly ClusterIndex[]): MaybePromise<void> {
    const { cluster } = this.tenantNamespace;
    return inTurn(routesOf(this.request.object), (route) => {
      const found: (readonly KubeObject[])[] = [];
      const looked = inTurn(indexes, (index) =>
        inTurn(routeKeysOf(route), (key) =>
          andThen((cluster.admitted ?? cluster).lookup(index, key), (others) => void found.push(others)),
        ),
      );
      return andThen(looked, () => this.#denyFirst(route, found.flat()));
    });
  }

  isConflict({ namespace, name }: IngressRef): MaybePromise<boolean> {
    const { tenant, directory, cluster } = this.tenantNamespace;
    const scope = tenant.spec.ingress.collisionScope;
    if (namespace === this.self.namespace) return name !== this.self.name;
    if (scope === "Namespace") return false;
    return andThen(this.#tenantNameOf(namespace), (other) => {
      if (other === tenant.name || scope === "Tenant") return other === tenant.name;
      return andThen(directory.find(other, cluster), Boolean);
    });
  }

  deny({ host, path, field }: Route, { namespace, name }: IngressRef): MaybePromise<void> {
    const { tenant, directory } = this.tenantNamespace;
    return andThen(this.#tenantNameOf(namespace), (other) => {
      // What another Tenant has in its namespaces is not for this one's users to learn.
      const mayKnow = other === tenant.name || directory.isAdministrator(this.request.userInfo);
      const holder = mayKnow ? `the Ingress ${namespace}/${name}` : "an Ingress of another Tenant";
      this.report.deny(
        field,
        `the host "${host}" with the path "${path}" collides with ${holder}, and is denied`,
        "spec.ingressOptions.hostnameCollisionScope",
        `allowed: a host and path that no other Ingress has in the scope ${tenant.spec.ingress.collisionScope}`,
      );
    });
  }

  #denyFirst(route: Route, others: readonly KubeObject[]): MaybePromise<void> {
    let isTaken = false;
    return inTurn(others, ({ metadata: { namespace = "", name = "" } = {} }) =>
      andThen(!isTaken && this.isConflict({ namespace, name }), (isConflict) => {
        isTaken ||= isConflict;
        if (isConflict) return this.deny(route, { namespace, name });
      }),
    );
  }

  #tenantNameOf(namespace: string): MaybePromise<string | undefined> {
    const { directory, cluster } = this.tenantNamespace;
    return andThen(cluster.get(NAMESPACE_KIND, namespace), (found) => directory.tenantNameOf(found));
  }
}
