import { kindOf, type KubeObject, NAMESPACE_KIND, type Plugin } from "@pratique/core";
import type { BuiltInRules, RehearsalView } from "@pratique/engine";

/** Gives each namespace what the plugins' controllers would have put there, such as a Tenant's LimitRanges. */
export class KeptObjects {
  readonly #plugins: readonly Plugin[];
  readonly #filled = new WeakSet<KubeObject>();

  constructor(
    plugins: readonly Plugin[],
    private readonly cluster: RehearsalView,
  ) {
    this.#plugins = plugins.filter((plugin) => "keptIn" in plugin);
  }

  /** An object that exists already stays as it is. */
  async fill(name: unknown, rules: BuiltInRules): Promise<void> {
    const { cluster } = this;
    if (this.#plugins.length === 0 || typeof name !== "string") return;
    const namespace = await cluster.stored(NAMESPACE_KIND, name);
    if (!namespace || this.#filled.has(namespace)) return;
    this.#filled.add(namespace);
    for (const plugin of this.#plugins) {
      for (const object of (await plugin.keptIn?.(namespace, { cluster })) ?? []) {
        const isValid = rules.findProblems(object).every(({ severity }) => severity !== "error");
        if (isValid && !(await cluster.stored(kindOf(object), object.metadata?.name ?? "", name)))
          cluster.memory.put(rules.applyDefaults(object));
      }
    }
  }
}
