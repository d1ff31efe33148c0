import {
  builtInKinds,
  type BuiltInKinds,
  type ClusterView,
  type GroupVersionKind,
  InputError,
  type KubeObject,
} from "@pratique/core";
import { applyDefaults, findBuiltInFieldProblems } from "@pratique/schema/fields";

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

  /** By kind, since nearly every request asks the same few questions. */
  readonly #answers = new Map<string, Map<string, Promise<unknown>>>();

  constructor(readonly options: ReaderOptions) {}

  get<K extends Kind>(kind: K, name: string, namespace?: string): Promise<BuiltInKinds[K] | undefined> {
    return this.#once(kind, `${namespace ?? ""}/${name}`, async () => {
      const object = await this.options.named.get(builtInKinds[kind], name, namespace);
      return object && (this.#decoded(object) as BuiltInKinds[K]);
    });
  }

  list<K extends Kind>(kind: K, namespace?: string): Promise<readonly BuiltInKinds[K][]> {
    return this.#once(
      kind,
      namespace ?? "",
      () => this.listOf(builtInKinds[kind], namespace) as Promise<BuiltInKinds[K][]>,
    );
  }

  /** Call it when an object of this kind comes or goes. */
  forget({ kind }: GroupVersionKind): void {
    this.#answers.get(kind)?.clear();
  }

  async listOf(kind: GroupVersionKind, namespace?: string): Promise<KubeObject[]> {
    return (await this.options.listed.list(kind, namespace)).map((object) => this.#decoded(object));
  }

  #once<T>(kind: Kind, key: string, ask: () => Promise<T>): Promise<T> {
    let answers = this.#answers.get(kind);
    if (!answers) this.#answers.set(kind, (answers = new Map<string, Promise<unknown>>()));
    let answer = answers.get(key);
    if (!answer) answers.set(key, (answer = ask()));
    return answer as Promise<T>;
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
