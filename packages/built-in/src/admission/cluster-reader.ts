import {
  builtInKinds,
  type BuiltInKinds,
  type ClusterView,
  type GroupVersionKind,
  InputError,
  type KubeObject,
} from "@pratique/core";
import { applyDefaults, findBuiltInFieldProblems } from "@pratique/schema";

type Kind = keyof BuiltInKinds;

export interface ReaderOptions {
  /** For an object that a manifest names. Applied too early, the manifest fails and is retried, so later ones count. */
  named: ClusterView;
  /** For those that apply unasked, such as a LimitRange. */
  listed: ClusterView;
  /** Whether an object of this kind that is not found is known to be missing. */
  knowsAll: (kind: Kind) => Promise<boolean>;
  notice: (message: string) => void;
}

/** Reads the objects that admission plugins depend on. One that was written by hand gets its defaults. */
export class ClusterReader {
  readonly #defaulted = new WeakMap<KubeObject, KubeObject>();

  constructor(readonly options: ReaderOptions) {}

  async get<K extends Kind>(kind: K, name: string, namespace?: string): Promise<BuiltInKinds[K] | undefined> {
    const object = await this.options.named.get(builtInKinds[kind], name, namespace);
    return object && (this.#decoded(object) as BuiltInKinds[K]);
  }

  list<K extends Kind>(kind: K, namespace?: string): Promise<BuiltInKinds[K][]> {
    return this.listOf(builtInKinds[kind], namespace) as Promise<BuiltInKinds[K][]>;
  }

  async listOf(kind: GroupVersionKind, namespace?: string): Promise<KubeObject[]> {
    return (await this.options.listed.list(kind, namespace)).map((object) => this.#decoded(object));
  }

  #decoded(object: KubeObject): KubeObject {
    const known = this.#defaulted.get(object);
    if (known) return known;
    const mistake = findBuiltInFieldProblems(object).find(({ reason }) => reason === "mistyped");
    if (mistake) {
      const name = [object.metadata?.namespace, object.metadata?.name].filter(Boolean).join("/");
      throw new InputError(`the ${object.kind ?? ""} ${name} of the cluster cannot be read: ${mistake.message}`);
    }
    const defaulted = applyDefaults(object);
    this.#defaulted.set(object, defaulted);
    return defaulted;
  }
}
