import type { AccessAttributes, AccessDecision } from "./authorization.js";
import {
  type ApiResource,
  type ClusterIndex,
  type ClusterView,
  isNamespaceKind,
  NAMESPACE_NAME_LABEL,
} from "./cluster-view.js";
import { freezeJson } from "./json.js";
import { ObjectStore } from "./object-store.js";
import { type GroupVersionKind, type GroupVersionResource, type KubeObject, kindOf } from "./objects.js";
import { authorizeByRbac } from "./rbac.js";
import { guessPlural, isCustomResourceDefinition, ResourceCatalog, resourcesDefinedBy } from "./resource-catalog.js";

/**
 * A cluster made of the objects that it is given. It serves the built-in kinds and those of the CRDs among them.
 * An object is found under any version of its kind, unconverted. Every Namespace exists: one that was not given
 * has only its name label.
 */
export class MemoryCluster implements ClusterView {
  readonly #catalog = new ResourceCatalog();
  readonly #stores = new Map<string, ObjectStore>();
  /** Where each object was put, in order. */
  readonly #history: { store: ObjectStore; name: string; namespace: string | undefined }[] = [];
  readonly #listeners = new Set<(object: KubeObject) => void>();

  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) this.put(object);
  }

  /** Adds or replaces an object, and freezes it. */
  put(object: KubeObject): void {
    const kind = kindOf(object);
    if (isCustomResourceDefinition(object)) this.define(resourcesDefinedBy(object));
    const store = this.#storeOf(kind);
    const stored = freezeJson(isNamespaceKind(kind) ? withNameLabel(object) : object);
    store.put(stored);
    this.#history.push({ store, name: object.metadata?.name ?? "", namespace: object.metadata?.namespace });
    for (const listener of this.#listeners) listener(stored);
  }

  /** For an object that was put in the wrong place. Listeners hear nothing of it. */
  remove(object: KubeObject): void {
    this.#storeOf(kindOf(object)).delete(object.metadata?.name ?? "", object.metadata?.namespace);
  }

  onPut(listener: (object: KubeObject) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** How many objects have been put. */
  get revision(): number {
    return this.#history.length;
  }

  /** The objects of a kind that have been put since a revision, as they are now. One may come more than once. */
  changedSince(kind: GroupVersionKind, revision: number): KubeObject[] {
    const wanted = this.#storeOf(kind);
    const changes = this.#history.slice(revision).filter(({ store }) => store === wanted);
    return changes.map(({ name, namespace }) => wanted.get(name, namespace)).filter((object) => object !== undefined);
  }

  /** Serves more kinds. */
  define(resources: Iterable<ApiResource>): void {
    for (const resource of resources) this.#catalog.add(resource);
  }

  /** Like `get`, but without the Namespaces that were never given. */
  stored(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined {
    return this.#storeOf(kind).get(name, namespace);
  }

  get(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined {
    const object = this.stored(kind, name, namespace);
    if (object || !isNamespaceKind(kind)) return object;
    return withNameLabel({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  }

  list(kind: GroupVersionKind, namespace?: string): readonly KubeObject[] {
    return this.#storeOf(kind).list(namespace);
  }

  lookup(index: ClusterIndex, key: string): readonly KubeObject[] {
    return this.#storeOf(index.kind).lookup(index, key);
  }

  resourceOf(kind: GroupVersionKind): ApiResource | undefined {
    return this.#catalog.resourceOf(kind);
  }

  /** Of a kind that has objects here and no CRD, if the plural is the likely one. */
  resourceNamed({ group, version, resource }: GroupVersionResource): ApiResource | undefined {
    for (const [key, store] of this.#stores) {
      const kind = key.slice(group.length + 1);
      const [object] = key.startsWith(`${group}/`) && guessPlural(kind) === resource ? store.list() : [];
      if (object) return { group, version, kind, resource, namespaced: !!object.metadata?.namespace, subresources: [] };
    }
    return undefined;
  }

  equivalentsOf(resource: GroupVersionResource): readonly ApiResource[] {
    return this.#catalog.equivalentsOf(resource);
  }

  /** By the RBAC objects that it holds. Kubernetes' default roles are among them only if they were given. */
  authorize(attributes: AccessAttributes): AccessDecision {
    return authorizeByRbac(this, attributes);
  }

  #storeOf({ group, kind }: GroupVersionKind): ObjectStore {
    const key = `${group}/${kind}`;
    let store = this.#stores.get(key);
    if (!store) this.#stores.set(key, (store = new ObjectStore()));
    return store;
  }
}

function withNameLabel(namespace: KubeObject): KubeObject {
  const { metadata = {} } = namespace;
  const labels = { ...metadata.labels, [NAMESPACE_NAME_LABEL]: metadata.name ?? "" };
  return { ...namespace, metadata: { ...metadata, labels } };
}
