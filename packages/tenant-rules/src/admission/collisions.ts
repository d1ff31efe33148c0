import {
  type AdmissionRequest,
  andThen,
  type ClusterIndex,
  type KubeObject,
  type MaybePromise,
  NAMESPACE_KIND,
} from "@pratique/core";
import { areOnOtherListeners, isGatewayRoute, parentsOf } from "../gateway-routes.js";
import { inTurn } from "../in-turn.js";
import type { Report } from "../report.js";
import { Requester } from "../requester.js";
import { indexByRoute, routeIndexesIn } from "../route-indexes.js";
import { type Route, routeKeysOf, routesOf } from "../routes.js";
import type { TenantNamespace } from "./tenant-namespace.js";

/** An Ingress or a Gateway API route. */
export interface Holder {
  /** Absent for an Ingress. */
  kind?: string;
  namespace: string;
  name: string;
  parents?: string[];
}

export function holderOf(object: KubeObject, namespace: string, name: string): Holder {
  return {
    namespace,
    name,
    ...(isGatewayRoute(object) && { kind: object.kind, parents: parentsOf(object, namespace) }),
  };
}

const indexIn = (group: string, version: string): ClusterIndex => indexByRoute({ group, version, kind: "Ingress" });

/** It covers `networking.k8s.io/v1beta1` too: a view finds an object under any version of its kind. */
export const INGRESSES_BY_ROUTE = indexIn("networking.k8s.io", "v1");
/** No cluster that Pratique connects to still serves this group. */
export const OLD_INGRESSES_BY_ROUTE = indexIn("extensions", "v1beta1");

/** Judges whether other Ingresses or routes stand in the way of the one in a request. */
export class RouteConflicts {
  readonly self: Holder;

  constructor(
    private readonly request: AdmissionRequest,
    private readonly tenantNamespace: TenantNamespace,
    private readonly report: Report,
  ) {
    const name = request.object?.metadata?.name ?? request.name ?? "";
    this.self = holderOf(request.object ?? {}, tenantNamespace.namespace.metadata?.name ?? "", name);
  }

  /** Denies each host and path that another object in the view has. */
  findIn(ingresses: readonly ClusterIndex[]): MaybePromise<void> {
    const routes = routeIndexesIn(this.tenantNamespace.cluster, this.self.kind);
    return andThen(routes, (indexes) => this.#findBy([...ingresses, ...indexes]));
  }

  #findBy(indexes: readonly ClusterIndex[]): MaybePromise<void> {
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

  isConflict({ kind, namespace, name, parents }: Holder): MaybePromise<boolean> {
    const { tenant, directory, cluster } = this.tenantNamespace;
    const scope = tenant.spec.ingress.collisionScope;
    // The usual redirect to HTTPS is a second route for the same host, on another listener.
    if (namespace === this.self.namespace)
      return (name !== this.self.name || kind !== this.self.kind) && !areOnOtherListeners(parents, this.self.parents);
    if (scope === "Namespace") return false;
    return andThen(this.#tenantNameOf(namespace), (other) => {
      if (other === tenant.name || scope === "Tenant") return other === tenant.name;
      return andThen(directory.find(other, cluster), Boolean);
    });
  }

  deny({ host, path, field }: Route, { kind = "Ingress", namespace, name }: Holder): MaybePromise<void> {
    const { tenant, directory, cluster } = this.tenantNamespace;
    // What another Tenant has in its namespaces is not for this one's users to learn.
    const isTold = andThen(
      this.#tenantNameOf(namespace),
      (other) => other === tenant.name || new Requester(this.request.userInfo, directory, cluster).isAdministrator(),
    );
    return andThen(isTold, (mayKnow) => {
      const holder = mayKnow
        ? `the ${kind} ${namespace}/${name}`
        : `${kind === "Ingress" ? "an Ingress" : "a route"} of another Tenant`;
      this.report.deny(
        field,
        `the host "${host}" with the path "${path}" collides with ${holder}, and is denied`,
        "spec.ingressOptions.hostnameCollisionScope",
        `allowed: a host and path that no other Ingress or route has in the scope ${tenant.spec.ingress.collisionScope}`,
      );
    });
  }

  #denyFirst(route: Route, others: readonly KubeObject[]): MaybePromise<void> {
    let isTaken = false;
    return inTurn(others, (other) => {
      const holder = holderOf(other, other.metadata?.namespace ?? "", other.metadata?.name ?? "");
      return andThen(!isTaken && this.isConflict(holder), (isConflict) => {
        isTaken ||= isConflict;
        if (isConflict) return this.deny(route, holder);
      });
    });
  }

  #tenantNameOf(namespace: string): MaybePromise<string | undefined> {
    const { directory, cluster } = this.tenantNamespace;
    return andThen(cluster.get(NAMESPACE_KIND, namespace), (found) => directory.tenantNameOf(found));
  }
}
