import {
  type ApiCall,
  apiVersionOf,
  createHost,
  type GroupVersionKind,
  InputError,
  type KubeObject,
  MemoryCluster,
  messageOf,
  type Plugin,
} from "@pratique/core";
import { ReadAtLoadError } from "./missing-needs.js";
import { loadPoliciesFor, loadSources, type PolicyOptions } from "./sources.js";

/** Every object exists, and is empty. */
class EmptyObjects extends MemoryCluster {
  override get(kind: GroupVersionKind, name: string, namespace?: string): KubeObject {
    const head = { apiVersion: apiVersionOf(kind), kind: kind.kind };
    return { ...head, metadata: { name, namespace, labels: {}, annotations: {} }, data: {}, spec: {}, status: {} };
  }
}

/**
 * Loads policies to learn what they declare, and not to run them. A module may read its settings from the cluster as it
 * loads. If it cannot do without them and there are no `cluster` files, it is given empty objects.
 */
export async function loadDeclaredPolicies(options: PolicyOptions): Promise<Plugin[]> {
  const host = { isBuild: true };
  if (options.cluster?.length) {
    const calls: ApiCall[] = [];
    const { plugins } = await loadSources(options, undefined, { ...host, onApiCall: (call) => void calls.push(call) });
    if (calls.length > 0) return plugins;
    throw new InputError(
      "an installed server sees the real cluster, and no module reads it as it loads; leave out --cluster",
    );
  }
  try {
    return (await loadPoliciesFor(createHost(host), options)).plugins;
  } catch (error) {
    if (!(error instanceof ReadAtLoadError)) throw error;
    const { plugins } = await loadPoliciesFor(createHost({ ...host, cluster: new EmptyObjects() }), options).catch(
      (cause: unknown) => {
        throw new InputError(messageOf(error), { cause });
      },
    );
    options.notice?.(
      `a module reads ${error.objects} as it loads, and was given empty objects; ` +
        "if its actions depend on what it reads, give the real ones with --cluster",
    );
    return plugins;
  }
}
