import {
  type AccessAttributes,
  type AccessDecision,
  andThen,
  type ApiResource,
  type ClusterIndex,
  type ClusterView,
  type GroupVersionKind,
  type GroupVersionResource,
  kindKey,
  type KubeObject,
  type MaybePromise,
  ObjectStore,
} from "@pratique/core";

/**
 * A real cluster, each part as it was when first read. It asks for no more than is wanted, so that an account with
 * rights in one namespace can use it.
 */
export class ClusterSnapshot implements ClusterView {
  readonly #objects = new Map<string, MaybePromise<KubeObject | undefined>>();
  readonly #lists = new Map<string, MaybePromise<ObjectStore>>();

  /** `onRead` hears of each object before anyone gets it. */
  constructor(
    private readonly live: ClusterView,
    private readonly onRead?: (object: KubeObject) => void,
  ) {}

  get(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    return once(this.#objects, `${kindKey(kind)}/${namespace ?? ""}/${name}`, () =>
      andThen(this.live.get(kind, name, namespace), (object) => {
        if (object) this.onRead?.(object);
        return object;
      }),
    );
  }

  list(kind: GroupVersionKind, namespace?: string): MaybePromise<readonly KubeObject[]> {
    return andThen(this.#storeOf(kind, namespace), (store) => store.list());
  }

  lookup(index: ClusterIndex, key: string): MaybePromise<readonly KubeObject[]> {
    return andThen(this.#storeOf(index.kind), (store) => store.lookup(index, key));
  }

  resourceOf(kind: GroupVersionKind): MaybePromise<ApiResource | undefined> {
    return this.live.resourceOf(kind);
  }

  resourceNamed(resource: GroupVersionResource): MaybePromise<ApiResource | undefined> {
    return this.live.resourceNamed?.(resource);
  }

  equivalentsOf(resource: GroupVersionResource): readonly ApiResource[] {
    return this.live.equivalentsOf(resource);
  }

  authorize(attributes: AccessAttributes): MaybePromise<AccessDecision> {
    return this.live.authorize(attributes);
  }

  #storeOf(kind: GroupVersionKind, namespace?: string): MaybePromise<ObjectStore> {
    return once(this.#lists, `${kindKey(kind)}/${namespace ?? ""}`, () =>
      andThen(this.live.list(kind, namespace), (objects) => {
        const store = new ObjectStore();
        for (const object of objects) {
          this.onRead?.(object);
          store.put(object);
        }
        return store;
      }),
    );
  }
}

function once<T>(answers: Map<string, MaybePromise<T>>, key: string, ask: () => MaybePromise<T>): MaybePromise<T> {
  if (!answers.has(key)) answers.set(key, ask());
  return answers.get(key) as MaybePromise<T>;
}
