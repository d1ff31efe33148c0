import { andThen, type ClusterView, getOwn, type GroupVersionKind, type k8s, type MaybePromise } from "@pratique/core";
import { compileSelector, type SelectorTest } from "@pratique/matcher";
import { findsRegex } from "../patterns.js";
import type { Report } from "../report.js";
import type { CollisionScope, IngressOptions } from "../schema/network.js";
import { inTurn } from "../in-turn.js";
import { occurrencesIn } from "./hostnames.js";
import type { Item } from "./clauses.js";

export const INGRESS_CLASS_KIND: GroupVersionKind = { group: "networking.k8s.io", version: "v1", kind: "IngressClass" };

const CLASS_ANNOTATION = "kubernetes.io/ingress.class";
const DEFAULT_CLASS_ANNOTATION = "ingressclass.kubernetes.io/is-default-class";
const OPTIONS = "spec.ingressOptions";

/** A Tenant's `ingressOptions`, apart from collisions, which take other Ingresses to judge. */
export class IngressPolicy {
  readonly collisionScope: CollisionScope;
  readonly #defaultClass: string;
  readonly #classes: Item<string> | undefined;
  readonly #selectsClass: SelectorTest | undefined;
  readonly #hostnames: Item<string> | undefined;
  readonly #allowsWildcards: boolean;

  constructor({ allowedClasses: classes, allowedHostnames, ...options }: IngressOptions = {}) {
    const { matchLabels = {}, matchExpressions = [], default: defaultClass = "", allowed = [] } = classes ?? {};
    const hasSelector = Object.keys(matchLabels).length + matchExpressions.length > 0;
    this.collisionScope = options.hostnameCollisionScope ?? "Disabled";
    this.#defaultClass = defaultClass;
    this.#selectsClass = hasSelector ? compileSelector({ matchLabels, matchExpressions }) : undefined;
    this.#classes =
      classes &&
      allowList(
        [...allowed, defaultClass].filter(Boolean),
        classes.allowedRegex,
        hasSelector ? [`an IngressClass that ${JSON.stringify({ matchLabels, matchExpressions })} selects`] : [],
      );
    this.#hostnames = allowedHostnames && allowList(allowedHostnames.allowed ?? [], allowedHostnames.allowedRegex);
    this.#allowsWildcards = options.allowWildcardHostnames ?? false;
  }

  get readsClasses(): boolean {
    return this.#defaultClass !== "" || this.#selectsClass !== undefined;
  }

  mutate(ingress: k8s.Ingress, cluster: ClusterView): MaybePromise<void> {
    const wanted = this.#defaultClass;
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
    if (!this.#classes) return;
    const rule = `${OPTIONS}.allowedClasses`;
    const advice = `allowed: ${this.#classes.text}`;
    const places = [
      { field: "spec.ingressClassName", name: ingress.spec?.ingressClassName },
      {
        field: `metadata.annotations[${CLASS_ANNOTATION}]`,
        name: getOwn(ingress.metadata?.annotations, CLASS_ANNOTATION),
      },
    ].flatMap(({ field, name }) => (name == null ? [] : [{ field, name }]));
    if (places.length === 0) report.deny("spec.ingressClassName", "an ingress class is required", rule, advice);
    return inTurn(places, ({ field, name }) =>
      andThen(this.#allowsClass(name, cluster), (isAllowed) => {
        if (!isAllowed) report.deny(field, `the ingress class "${name}" is not allowed`, rule, advice);
      }),
    );
  }

  #allowsClass(name: string, cluster: ClusterView): MaybePromise<boolean> {
    if (this.#classes?.matches(name)) return true;
    const selects = this.#selectsClass;
    if (!selects || name === "") return false;
    return andThen(
      cluster.get(INGRESS_CLASS_KIND, name),
      (found) => found !== undefined && selects(found.metadata?.labels),
    );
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

function allowList(names: readonly string[], regex = "", others: readonly string[] = []): Item<string> {
  const listed = new Set(names);
  const finds = regex === "" ? undefined : findsRegex(regex);
  const texts = [...[...listed].map((name) => `"${name}"`), ...(finds ? [`/${regex}/`] : []), ...others];
  return { matches: (name) => listed.has(name) || (finds?.(name) ?? false), text: texts.join(", ") || "none" };
}
