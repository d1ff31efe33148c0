import {
  type ClusterView,
  type Host,
  isCustomResourceDefinition,
  type MemoryCluster,
  type Plugin,
  resourcesDefinedBy,
} from "@pratique/core";
import { type Bundle, loadBundle, type Snapshot } from "@pratique/loader";
import { loadPoliciesFor, loadSources } from "@pratique/offline";
import type { LivePolicies } from "./live-policies.js";
import type { ServerOptions } from "./server.js";

/** Turns a server's options into plugins. Each thread that runs policies has one. */
export class PolicyLoader {
  #live: LivePolicies | undefined;
  #offline: MemoryCluster | undefined;

  constructor(
    private readonly options: ServerOptions,
    private readonly host: Host,
    private readonly bundle?: Bundle,
    private readonly snapshot?: Snapshot,
  ) {}

  /** What the plugins see, from the first load on. */
  get cluster(): ClusterView {
    return this.#live?.cluster ?? this.#offline ?? this.host.cluster;
  }

  load(onImport: (file: string) => void): Promise<Plugin[]> {
    const { options, bundle, snapshot } = this;
    const loadWith = (unpacked: string[]): Promise<Plugin[]> =>
      this.#load({
        ...options,
        snapshot,
        policies: [...unpacked, ...options.policies],
        onImport(file) {
          // A bundle never changes.
          if (!unpacked.some((folder) => file.startsWith(folder))) onImport(file);
        },
      });
    return bundle ? loadBundle(bundle, loadWith, snapshot) : loadWith([]);
  }

  async #load(options: ServerOptions & { snapshot?: Snapshot }): Promise<Plugin[]> {
    const { host } = this;
    if (host.connection) {
      this.#live ??= new (await import("./live-policies.js")).LivePolicies(host, host.connection);
      return this.#live.load(options);
    }
    if (!this.#offline) {
      const { plugins, cluster } = await loadSources(options, undefined, host);
      this.#offline = cluster;
      return plugins;
    }
    // The `cluster` files are read once.
    const { plugins, documents } = await loadPoliciesFor({ ...host, cluster: this.#offline }, options);
    const definitions = documents.map(({ object }) => object).filter(isCustomResourceDefinition);
    this.#offline.define(definitions.flatMap(resourcesDefinedBy));
    return plugins;
  }
}
