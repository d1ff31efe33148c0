import {
  type AccessAttributes,
  type AccessDecision,
  andThen,
  type ApiResource,
  type ClusterIndex,
  type ClusterView,
  type GroupVersionKind,
  type GroupVersionResource,
  isNamespaceKind,
  kindKey,
  type KubeObject,
  type MaybePromise,
  ObjectStore,
} from "@pratique/core";

/** How many single objects are remembered, so that a policy which reads one for each request cannot fill the memory. */
const MAX_REMEMBERED = 1000;

/**
 * A cluster as it was when each kind was first listed, without the one object that is being judged. That object would
 * otherwise collide with itself, and count twice against a quota. A workload's Pods are left out with it.
 */
export class SurveyView implements ClusterView {
  absent: KubeObject | undefined;
  readonly #kinds = new Map<string, MaybePromise<ObjectStore>>();
  readonly #singles = new Map<string, MaybePromise<KubeObject | undefined>>();

  /** `onRead` hears of each object before any policy gets it. A `live` view remembers nothing, and asks each time. */
  constructor(
    private readonly cluster: ClusterView,
    private readonly onRead?: (object: KubeObject) => void,
    private readonly options: { live?: boolean; isBackgroundScan?: boolean } = {},
  ) {}

  get isBackgroundScan(): boolean | undefined {
    return this.options.isBackgroundScan;
  }

  get snapshot(): ClusterView["snapshot"] {
    return this.options.live ? undefined : this.#snapshot;
  }

  readonly #snapshot: NonNullable<ClusterView["snapshot"]> = {
    whole: {
      list: (kind, namespace) => andThen(this.#storeWith(kind, namespace), (store) => store.list(namespace)),
      lookup: (index, key) => andThen(this.#storeOf(index.kind), (store) => store.lookup(index, key)),
    },
    leftOut: (kind, namespace) =>
      andThen(this.#storeWith(kind, namespace), (store) => {
        const { uid = "", name = "" } = this.absent?.metadata ?? {};
        const related = new Set([uid, name].flatMap((key) => store.lookup(BY_SELF_OR_OWNER, `${namespace}/${key}`)));
        return [...related].filter((object) => !this.#isPresent(object));
      }),
  };

  get(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    const found = this.#find(kind, name, namespace);
    return andThen(found, (object) => (object && this.#isPresent(object) ? object : undefined));
  }

  list(kind: GroupVersionKind, namespace?: string): MaybePromise<readonly KubeObject[]> {
    if (this.options.live) return andThen(this.cluster.list(kind, namespace), this.#read);
    return andThen(this.#storeWith(kind, namespace), (objects) => objects.list(namespace).filter(this.#isPresent));
  }

  lookup(index: ClusterIndex, key: string): MaybePromise<readonly KubeObject[]> {
    if (this.options.live) return andThen(this.cluster.lookup(index, key), this.#read);
    return andThen(this.#storeOf(index.kind), (store) => store.lookup(index, key).filter(this.#isPresent));
  }

  resourceOf(kind: GroupVersionKind): MaybePromise<ApiResource | undefined> {
    return this.cluster.resourceOf(kind);
  }

  resourceNamed(resource: GroupVersionResource): MaybePromise<ApiResource | undefined> {
    return this.cluster.resourceNamed?.(resource);
  }

  equivalentsOf(resource: GroupVersionResource): readonly ApiResource[] {
    return this.cluster.equivalentsOf(resource);
  }

  authorize(attributes: AccessAttributes): MaybePromise<AccessDecision> {
    return this.cluster.authorize(attributes);
  }

  readonly #isPresent = (object: KubeObject): boolean =>
    !this.absent || (!isSame(this.absent, object) && !isPodOf(this.absent, object));

  readonly #read = (objects: readonly KubeObject[]): KubeObject[] => {
    for (const object of objects) this.onRead?.(object);
    return objects.filter(this.#isPresent);
  };

  /** An account may be allowed one namespace alone. */
  #storeWith(kind: GroupVersionKind, namespace?: string): MaybePromise<ObjectStore> {
    return this.#kinds.get(kindKey(kind)) ?? this.#storeOf(kind, namespace);
  }

  #storeOf(kind: GroupVersionKind, namespace?: string): MaybePromise<ObjectStore> {
    return remembered(this.#kinds, namespace ? `${kindKey(kind)}/${namespace}` : kindKey(kind), () =>
      andThen(this.cluster.list(kind, namespace), (objects) => {
        const store = new ObjectStore();
        for (const object of objects) {
          this.onRead?.(object);
          store.put(object);
        }
        return store;
      }),
    );
  }

  #find(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    const ask = (): MaybePromise<KubeObject | undefined> =>
      andThen(this.cluster.get(kind, name, namespace), (object) => {
        if (object) this.onRead?.(object);
        return object;
      });
    if (this.options.live) return ask();
    if (isNamespaceKind(kind)) return andThen(this.#storeOf(kind), (store) => store.get(name));
    if (this.#singles.size >= MAX_REMEMBERED) this.#singles.clear();
    return remembered(this.#singles, `${kindKey(kind)}/${namespace ?? ""}/${name}`, ask);
  }
}

/** The kinds that own a workload's Pods for it. They are named after it, with one more part. */
const INTERMEDIARIES: Partial<Record<string, string>> = { Deployment: "ReplicaSet", CronJob: "Job" };

/** An object's uid, its owner's, and the name of the workload that its owner may be named after. */
const BY_SELF_OR_OWNER: Pick<ClusterIndex, "keys"> = {
  keys({ metadata: { namespace = "", uid = "", ownerReferences = [] } = {} }) {
    const owner = ownerReferences.find(({ controller }) => controller);
    const owners = owner ? [owner.uid, owner.name.slice(0, owner.name.lastIndexOf("-"))] : [];
    return [uid, ...owners].map((key) => `${namespace}/${key}`);
  },
};

function isPodOf({ kind = "", metadata = {} }: KubeObject, object: KubeObject): boolean {
  if (object.kind !== "Pod" || object.metadata?.namespace !== metadata.namespace) return false;
  const owner = object.metadata?.ownerReferences?.find(({ controller }) => controller);
  if (!owner) return false;
  if (owner.kind === INTERMEDIARIES[kind]) return owner.name.slice(0, owner.name.lastIndexOf("-")) === metadata.name;
  return owner.uid === metadata.uid;
}

/** Once an answer has come, it is given without a promise. */
function remembered<T>(
  answers: Map<string, MaybePromise<T>>,
  key: string,
  ask: () => MaybePromise<T>,
): MaybePromise<T> {
  if (!answers.has(key)) {
    const settle = (answer: T): T => {
      answers.set(key, answer);
      return answer;
    };
    answers.set(key, andThen(ask(), settle));
  }
  return answers.get(key) as MaybePromise<T>;
}

/** Objects from files may have no uid. */
function isSame({ kind, metadata = {} }: KubeObject, other: KubeObject): boolean {
  const { uid, name, namespace } = other.metadata ?? {};
  if (uid !== undefined || metadata.uid !== undefined) return uid === metadata.uid;
  return other.kind === kind && name === metadata.name && namespace === metadata.namespace;
}
