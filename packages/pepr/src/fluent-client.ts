import {
  GenericKind,
  kind,
  type KindClass,
  type KindDefinition,
  registeredKindOf,
  RegisterKind,
} from "@pratique/capability";
import { getOwn } from "@pratique/core";
import type * as Pepr from "./index.js";

export const FLUENT_CLIENT = "kubernetes-fluent-client";

const WatchPhase = { Added: "ADDED", Modified: "MODIFIED", Deleted: "DELETED", Bookmark: "BOOKMARK", Error: "ERROR" };

/** All that a module may listen for. A watch here emits only the first four. */
const WATCH_EVENTS = [
  ...["connect", "data", "data_error", "abort", "network_error", "reconnect", "reconnect_pending", "give_up", "list"],
  ...["list_error", "watch_error", "old_resource_version", "cache_miss", "init_cache_miss", "inc_resync_failure_count"],
];

/**
 * Stands in for the library that Pepr's `K8s` and kinds come from, by import specifier. An installed copy would keep
 * its kinds to itself, and find a cluster of its own: it would write in `audit` mode, and from an offline `check`.
 */
export function fluentClientModules(pepr: () => typeof Pepr): Record<string, () => object> {
  const registered = new Map<string, KindDefinition>();
  const main = (): object => ({
    K8s: pepr().K8s,
    fetch: pepr().fetch,
    fetchStatus: pepr().fetchStatus,
    kind,
    GenericKind,
    RegisterKind(Class: KindClass<object>, definition: KindDefinition): void {
      RegisterKind(Class, definition);
      registered.set(Class.name, definition);
    },
    modelToGroupVersionKind: (name: string) => registered.get(name) ?? registeredKindOf(modelNamed(name)),
    models: new Proxy({}, { get: (_, name) => modelNamed(String(name)) }),
    WatchEvent: Object.fromEntries(WATCH_EVENTS.map((name) => [name.toUpperCase(), name])),
    fromEnv(name: string): string {
      const value = process.env[name];
      if (value === undefined) throw new Error(`the environment variable ${name} is not set`);
      return value;
    },
    // It waits for a kubeconfig, and the server has read its own before any module loads.
    waitForCluster: () => Promise.resolve(),
  });
  // `WatchPhase` has been in both.
  const files = ["shared-types", "shared-types.js", "types", "types.js"].map((name) => `/dist/fluent/${name}`);
  return {
    [FLUENT_CLIENT]: main,
    ...Object.fromEntries(files.map((file) => [FLUENT_CLIENT + file, () => ({ WatchPhase })])),
  };
}

/** A model is a class with no members, which stands for a kind by its name. */
function modelNamed(name: string): unknown {
  return getOwn<unknown>(kind, name) ?? Object.defineProperty(class extends GenericKind {}, "name", { value: name });
}
