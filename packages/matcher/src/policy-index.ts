import {
  type AdmissionRequest,
  andThen,
  type ApiResource,
  type ClusterView,
  type KubeObject,
  type Match,
  type MaybePromise,
  type Operation,
} from "@pratique/core";
import { type Condition, conditionsOn, type Mismatch, mismatchOf } from "./conditions.js";
import { GuardTree } from "./guard-tree.js";
import { isSameRoute, type Route, routeOf } from "./route.js";
import { lookUpNamespaceLabels, type NamespaceLabels, type Subject, subjectOf } from "./subject.js";

/** Routes come from requests, so the number that is remembered has a bound. */
const MAX_ROUTES = 2048;

export interface Selected<P> {
  policy: P;
  /** The policy's place in the list that the index was given. */
  position: number;
  /** Set if the policy would apply, but one of its selectors could not be evaluated. */
  error: Error | undefined;
}

/** The policies that one request concerns. */
export interface PolicySelection<P> {
  /** In order. Filters hold if they hold for the new object or the old. */
  all(): Selected<P>[];
  /** The first policy past `position` that matches the object as mutation has left it so far. */
  next(draft: KubeObject, position: number): Selected<P> | undefined;
  /** False if no policy can match, whatever the object holds. */
  readonly isPossible: boolean;
}

interface Entry<P> {
  policy: P;
  position: number;
  conditions: Condition[];
}

interface RouteIndex<P> {
  route: Route;
  tree: GuardTree<Entry<P>>;
  size: number;
  readsNamespaceLabels: boolean;
}

/** Finds the policies that a request concerns, at no cost for those that cannot match it. */
export class PolicyIndex<P extends { match: Match }> {
  readonly #policies: readonly P[];
  readonly #byResource = new Map<string, RouteIndex<P>[]>();
  #routes = 0;

  constructor(policies: Iterable<P>) {
    this.#policies = [...policies];
  }

  /**
   * Waits only if a policy needs the namespace's labels and the cluster does. `limit` can bound that wait:
   * its rejection becomes the error of the policies concerned.
   */
  select(
    request: AdmissionRequest,
    cluster: ClusterView,
    limit: <T>(wait: Promise<T>) => Promise<T> = (wait) => wait,
  ): MaybePromise<PolicySelection<P>> {
    const index = this.#indexFor(routeOf(request, cluster));
    const selectWith = (labels: NamespaceLabels): PolicySelection<P> => new RequestSelection(index, request, labels);
    const labels = index.readsNamespaceLabels ? lookUpNamespaceLabels(request, cluster) : undefined;
    return labels instanceof Promise ? limit(labels).then(selectWith, selectWith) : selectWith(labels);
  }

  #indexFor(route: Route): RouteIndex<P> {
    const key = route.resource.resource;
    const known = this.#byResource.get(key)?.find((index) => isSameRoute(index.route, route));
    if (known) return known;

    if (++this.#routes > MAX_ROUTES) {
      this.#byResource.clear();
      this.#routes = 1;
    }
    const index: RouteIndex<P> = { route, tree: new GuardTree(), size: 0, readsNamespaceLabels: false };
    this.#policies.forEach((policy, position) => {
      const conditions = conditionsOn(route, policy.match);
      if (typeof conditions === "string") return;
      const guards = conditions.flatMap((condition) => condition.guards ?? []);
      index.tree.add({ policy, position, conditions }, guards);
      index.size++;
      index.readsNamespaceLabels ||= conditions.some((condition) => condition.readsNamespaceLabels);
    });
    this.#byResource.set(key, [...(this.#byResource.get(key) ?? []), index]);
    return index;
  }
}

class RequestSelection<P> implements PolicySelection<P> {
  constructor(
    private readonly index: RouteIndex<P>,
    private readonly request: AdmissionRequest,
    private readonly namespaceLabels: NamespaceLabels,
  ) {}

  get isPossible(): boolean {
    return this.index.size > 0;
  }

  all(): Selected<P>[] {
    const subject = subjectOf(this.request, this.namespaceLabels);
    const selected: Selected<P>[] = [];
    for (const { policy, position, conditions } of this.#candidates(subject)) {
      const error = mismatchOf(conditions, subject);
      if (typeof error !== "string") selected.push({ policy, position, error });
    }
    return selected;
  }

  next(draft: KubeObject, after: number): Selected<P> | undefined {
    const subject = subjectOf(this.request, this.namespaceLabels, draft);
    let first: Selected<P> | undefined;
    for (const entries of this.#lists(subject)) {
      for (let i = firstPast(entries, after); i < entries.length; i++) {
        const { policy, position, conditions } = entries[i] as Entry<P>;
        if (first && position >= first.position) break;
        const error = mismatchOf(conditions, subject);
        if (typeof error !== "string") first = { policy, position, error };
      }
    }
    return first;
  }

  #lists(subject: Subject): (readonly Entry<P>[])[] {
    const lists: (readonly Entry<P>[])[] = [];
    this.index.tree.collect(subject, lists);
    return lists;
  }

  #candidates(subject: Subject): readonly Entry<P>[] {
    const lists = this.#lists(subject);
    if (lists.length <= 1) return lists[0] ?? [];
    const entries = new Set<Entry<P>>();
    for (const list of lists) for (const entry of list) entries.add(entry);
    return [...entries].sort((a, b) => a.position - b.position);
  }
}

/** A binary search, so that walking a long list of mutators stays close to linear. */
function firstPast(entries: readonly { position: number }[], position: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((entries[middle]?.position ?? Infinity) > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Why a request does not concern one policy: a reason, or an error if a selector cannot be evaluated.
 * Undefined if it does. `draft` is the object as earlier mutators left it.
 */
export function explainMismatch(
  match: Match,
  request: AdmissionRequest,
  cluster: ClusterView,
  draft?: KubeObject,
): MaybePromise<Mismatch> {
  const conditions = conditionsOn(routeOf(request, cluster), match);
  if (typeof conditions === "string") return conditions;
  const readsLabels = conditions.some((condition) => condition.readsNamespaceLabels);
  return andThen(readsLabels ? lookUpNamespaceLabels(request, cluster) : undefined, (labels) =>
    mismatchOf(conditions, subjectOf(request, labels, draft)),
  );
}

/** Whether a policy can match any object of a resource, leaving out its subresources. */
export function concernsResource(
  match: Match,
  operation: Operation,
  resource: ApiResource,
  equivalents: readonly ApiResource[],
): boolean {
  const { namespaced } = resource;
  const route = { operation, kind: resource, resource, requested: resource, subresource: "", namespaced, equivalents };
  return typeof conditionsOn(route, match) !== "string";
}
