import {
  type AccessAttributes,
  type AccessDecision,
  andThen,
  type ApiResource,
  type ClusterIndex,
  type ClusterView,
  type GroupVersionKind,
  type GroupVersionResource,
  type KubeObject,
  type MaybePromise,
} from "@pratique/core";

/** Objects that are at hand. */
export interface Layer {
  stored(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined;
  list(kind: GroupVersionKind, namespace?: string): readonly KubeObject[];
  lookup(index: ClusterIndex, key: string): readonly KubeObject[];
  resourceOf?(kind: GroupVersionKind): ApiResource | undefined;
  resourceNamed?(resource: GroupVersionResource): ApiResource | undefined;
  equivalentsOf?(resource: GroupVersionResource): readonly ApiResource[];
}

/** A cluster with more objects laid over it. Each hides the cluster's object of the same name. */
export class OverlayView implements ClusterView {
  constructor(
    private readonly top: Layer,
    private readonly below: ClusterView,
  ) {}

  get(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    return this.top.stored(kind, name, namespace) ?? this.below.get(kind, name, namespace);
  }

  list(kind: GroupVersionKind, namespace?: string): MaybePromise<readonly KubeObject[]> {
    return this.#join(kind, this.below.list(kind, namespace), this.top.list(kind, namespace));
  }

  lookup(index: ClusterIndex, key: string): MaybePromise<readonly KubeObject[]> {
    return this.#join(index.kind, this.below.lookup(index, key), this.top.lookup(index, key));
  }

  resourceOf(kind: GroupVersionKind): MaybePromise<ApiResource | undefined> {
    return this.top.resourceOf?.(kind) ?? this.below.resourceOf(kind);
  }

  resourceNamed(resource: GroupVersionResource): MaybePromise<ApiResource | undefined> {
    return this.top.resourceNamed?.(resource) ?? this.below.resourceNamed?.(resource);
  }

  equivalentsOf(resource: GroupVersionResource): readonly ApiResource[] {
    const own = this.top.equivalentsOf?.(resource);
    return own?.length ? own : this.below.equivalentsOf(resource);
  }

  authorize(attributes: AccessAttributes): MaybePromise<AccessDecision> {
    return this.below.authorize(attributes);
  }

  #join(
    kind: GroupVersionKind,
    below: MaybePromise<readonly KubeObject[]>,
    top: readonly KubeObject[],
  ): MaybePromise<readonly KubeObject[]> {
    const isVisible = ({ metadata }: KubeObject): boolean =>
      !this.top.stored(kind, metadata?.name ?? "", metadata?.namespace);
    return andThen(below, (objects) => (objects.length === 0 ? top : [...objects.filter(isVisible), ...top]));
  }
}
