import { builtInKinds, type k8s, type KubeClient } from "@pratique/core";
import { PEPR_NAMESPACE } from "./settings.js";
import { PEPR_STORE_KIND } from "./stores.js";

/**
 * The modules that Pepr has had in the cluster, by uuid, each with what still runs of it. Pepr makes a PeprStore for
 * every module as it starts.
 */
export async function findPeprModules(client: KubeClient): Promise<Map<string, string[]>> {
  const modules = new Map<string, string[]>();
  const add = (uuid: string | undefined, ...parts: string[]): void => {
    if (uuid !== undefined) modules.set(uuid, [...(modules.get(uuid) ?? []), ...parts]);
  };
  if (await client.resourceOf(PEPR_STORE_KIND)) {
    for (const { metadata } of (await client.list(PEPR_STORE_KIND, { namespace: PEPR_NAMESPACE })).items)
      add(/^pepr-(.+)-(store|schedule)$/.exec(metadata?.name ?? "")?.[1]);
  }
  // It is the mutating webhook that adds the finalizer.
  for (const { metadata: { name = "" } = {} } of (await client.list(builtInKinds.MutatingWebhookConfiguration)).items)
    add(/^pepr-(.+)$/.exec(name)?.[1], `the MutatingWebhookConfiguration ${name}`);
  const selection = { namespace: PEPR_NAMESPACE, labelSelector: "pepr.dev/uuid" };
  for (const { metadata, spec, status } of (await client.list<k8s.Deployment>(builtInKinds.Deployment, selection))
    .items) {
    if (spec?.replicas || status?.replicas)
      add(metadata?.labels?.["pepr.dev/uuid"], `the Deployment ${metadata?.name ?? ""}`);
  }
  return modules;
}
