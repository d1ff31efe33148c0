import {
  type ClusterIndex,
  freezeJson,
  type GroupVersionKind,
  kindOf,
  type KubeObject,
  ObjectStore,
} from "@pratique/core";
import type { Layer } from "./overlay-view.js";

/** Gives a manifest as lookups are to see it, or nothing if it cannot be read. */
type Prepare = (manifest: KubeObject) => KubeObject | undefined;

interface OfKind {
  /** Each manifest, and its entry in `store` once that exists. */
  manifests: Map<KubeObject, KubeObject | undefined>;
  prepare: Prepare;
  store?: ObjectStore;
}

const keyOf = ({ group, kind }: GroupVersionKind): string => `${group}/${kind}`;

/** The manifests that are yet to be judged. A kind is prepared when it is first looked up, which most never are. */
export class LaterManifests implements Layer {
  readonly #kinds = new Map<string, OfKind>();

  /** Takes the place of those that it had. No two may be for the same object. */
  set(manifests: Iterable<KubeObject>, prepare: Prepare): void {
    this.#kinds.clear();
    for (const manifest of manifests) {
      const key = keyOf(kindOf(manifest));
      const ofKind = this.#kinds.get(key) ?? { manifests: new Map(), prepare };
      this.#kinds.set(key, ofKind);
      ofKind.manifests.set(manifest, undefined);
    }
  }

  remove(manifest: KubeObject): void {
    const ofKind = this.#kinds.get(keyOf(kindOf(manifest)));
    const metadata = ofKind?.manifests.get(manifest)?.metadata;
    ofKind?.manifests.delete(manifest);
    if (metadata) ofKind.store?.delete(metadata.name ?? "", metadata.namespace);
  }

  stored(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined {
    return this.#storeOf(kind)?.get(name, namespace);
  }

  list(kind: GroupVersionKind, namespace?: string): readonly KubeObject[] {
    return this.#storeOf(kind)?.list(namespace) ?? [];
  }

  lookup(index: ClusterIndex, key: string): readonly KubeObject[] {
    return this.#storeOf(index.kind)?.lookup(index, key) ?? [];
  }

  #storeOf(kind: GroupVersionKind): ObjectStore | undefined {
    const ofKind = this.#kinds.get(keyOf(kind));
    if (!ofKind || ofKind.store) return ofKind?.store;
    const store = new ObjectStore();
    for (const manifest of ofKind.manifests.keys()) {
      const object = ofKind.prepare(manifest);
      if (object) store.put(freezeJson(object));
      ofKind.manifests.set(manifest, object);
    }
    return (ofKind.store = store);
  }
}
