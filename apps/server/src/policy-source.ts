import {
  type ClusterView,
  type Host,
  isCustomResourceDefinition,
  type Plugin,
  resourcesDefinedBy,
} from "@pratique/core";
import { loadBundle, PolicyWatch, readBundle } from "@pratique/loader";
import { loadPoliciesFor, loadSources, type PolicyOptions, type Sources } from "@pratique/offline";
import type { Live } from "./live.js";

export interface PolicySourceOptions extends PolicyOptions {
  /** What `pratique build` made. It is run only if it has this hash. */
  bundle?: { file: string; hash: string };
  /** How long changed policy files must stay as they are before they are loaded. By default 5. */
  reloadDelaySeconds?: number;
}

/** A server's first plugins, and the later ones as their files change. */
export interface PolicySource {
  plugins: Plugin[];
  cluster: ClusterView;
  follow(use: (plugins: Plugin[]) => Promise<void>, signal: AbortSignal): Promise<void>;
}

export async function openPolicySource(
  options: PolicySourceOptions,
  host: Host,
  live: Live | undefined,
): Promise<PolicySource> {
  const bundle = options.bundle && (await readBundle(options.bundle.file, options.bundle.hash));
  let cluster: ClusterView = host.cluster;
  let offline: Sources | undefined;

  async function load(given: PolicyOptions): Promise<Plugin[]> {
    if (!offline) {
      const loaded = live ? await live.load(given) : (offline = await loadSources(given, undefined, host));
      cluster = loaded.cluster;
      return loaded.plugins;
    }
    // The `cluster` files are read once.
    const { plugins, documents } = await loadPoliciesFor({ ...host, cluster }, given);
    const definitions = documents.map(({ object }) => object).filter(isCustomResourceDefinition);
    offline.cluster.define(definitions.flatMap(resourcesDefinedBy));
    return plugins;
  }

  const watch = new PolicyWatch(options.policies, (onImport) => {
    const loadWith = (unpacked: string[]): Promise<Plugin[]> =>
      load({
        ...options,
        policies: [...unpacked, ...options.policies],
        onImport(file) {
          // A bundle never changes.
          if (!unpacked.some((folder) => file.startsWith(folder))) onImport(file);
        },
      });
    return bundle ? loadBundle(bundle, loadWith) : loadWith([]);
  });
  const { reloadDelaySeconds } = options;
  const following = { ...host, delayMs: reloadDelaySeconds === undefined ? undefined : reloadDelaySeconds * 1000 };
  const plugins = await watch.load(following);
  return { plugins, cluster, follow: (use, signal) => watch.follow(use, { ...following, signal }) };
}
