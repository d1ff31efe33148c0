import { andThen, type ClusterView, getOwn, type GroupVersionKind, type k8s, type MaybePromise } from "@pratique/core";
import { allowList, ClassList, type ClassType } from "../classes/class-list.js";
import type { Report } from "../report.js";
import type { CollisionScope, IngressOptions } from "../schema/network.js";
import { occurrencesIn } from "./hostnames.js";
import type { Item } from "./clauses.js";

export const INGRESS_CLASS_KIND: GroupVersionKind = { group: "networking.k8s.io", version: "v1", kind: "IngressClass" };

const CLASS_ANNOTATION = "kubernetes.io/ingress.class";
const DEFAULT_CLASS_ANNOTATION = "ingressclass.kubernetes.io/is-default-class";
const OPTIONS = "spec.ingressOptions";
const CLASS_TYPE: ClassType = {
  kind: INGRESS_CLASS_KIND,
  noun: "ingress class",
  article: "an",
  path: `${OPTIONS}.allowedClasses`,
};

/** A Tenant's `ingressOptions`, apart from collisions, which take other Ingresses to judge. */
export class IngressPolicy {
  readonly collisionScope: CollisionScope;
  readonly #classes: ClassList | undefined;
  readonly #hostnames: Item<string> | undefined;
  readonly #allowsWildcards: boolean;

  constructor({ allowedClasses: classes, allowedHostnames, ...options }: IngressOptions = {}) {
    this.collisionScope = options.hostnameCollisionScope ?? "Disabled";
    this.#classes = classes && new ClassList(CLASS_TYPE, classes);
    this.#hostnames = allowedHostnames && allowList(allowedHostnames.allowed ?? [], allowedHostnames.allowedRegex);
    this.#allowsWildcards = options.allowWildcardHostnames ?? false;
  }

  get readsClasses(): boolean {
    return this.#classes?.readsClasses ?? false;
  }

  mutate(ingress: k8s.Ingress, cluster: ClusterView): MaybePromise<void> {
    const wanted = this.#classes?.defaultName ?? "";
    const annotations = ingress.metadata?.annotations;
    const inField = ingress.spec?.ingressClassName;
    const named = inField ?? getOwn(annotations, CLASS_ANNOTATION);
    if (wanted === "" || named === wanted) return;
    const write = (): void => {
      if (inField == null && named != null && annotations) annotations[CLASS_ANNOTATION] = wanted;
      else (ingress.spec ??= {}).ingressClassName = wanted;
    };
    if (named == null) write();
    if (!named) return;
    return andThen(cluster.get(INGRESS_CLASS_KIND, named), (ingressClass) => {
      if (getOwn(ingressClass?.metadata?.annotations, DEFAULT_CLASS_ANNOTATION) === "true") write();
    });
  }

  validateClass(ingress: k8s.Ingress, cluster: ClusterView, report: Report): MaybePromise<void> {
    const places = [
      { field: "spec.ingressClassName", name: ingress.spec?.ingressClassName },
      {
        field: `metadata.annotations[${CLASS_ANNOTATION}]`,
        name: getOwn(ingress.metadata?.annotations, CLASS_ANNOTATION),
      },
    ];
    return this.#classes?.require(places, cluster, report);
  }

  validateWildcards(ingress: k8s.Ingress, report: Report): void {
    if (this.#allowsWildcards) return;
    for (const { field, hostname } of occurrencesIn("Ingress", ingress)) {
      if (!hostname.startsWith("*")) continue;
      const what = `the wildcard host "${hostname}" is not allowed`;
      report.deny(field, what, `${OPTIONS}.allowWildcardHostnames`, "allowed: hosts that do not start with *");
    }
  }

  validateHosts(ingress: k8s.Ingress, report: Report): void {
    if (!this.#hostnames) return;
    for (const { field, hostname } of occurrencesIn("Ingress", ingress)) {
      const isMissing = hostname === "";
      if (isMissing ? field.startsWith("spec.tls") : this.#hostnames.matches(hostname)) continue;
      const what = isMissing ? "a host is required" : `the host "${hostname}" is not allowed`;
      report.deny(field, what, `${OPTIONS}.allowedHostnames`, `allowed: ${this.#hostnames.text}`);
    }
  }
}
