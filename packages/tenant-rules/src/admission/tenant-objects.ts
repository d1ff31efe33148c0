import {
  type ApiResource,
  apiVersionOf,
  type ClusterView,
  InputError,
  isKubeError,
  type KubeClient,
  type KubeObject,
  type Problem,
} from "@pratique/core";
import type { NamespaceObject } from "../namespace-objects.js";
import { type GroupResource, likelyResourceOf, resourceName } from "../object-resources.js";
import { fill } from "../templates.js";
import { errorAt, type WriterRights } from "./writer-rights.js";

export interface ObjectCheck {
  cluster: ClusterView;
  /** Those that Pratique has the rights to keep. */
  objectResources: readonly GroupResource[];
  /** Absent offline. The namespace is Pratique's own. */
  server?: { client: KubeClient; namespace: string };
}

/** What keeps a Tenant's objects from being made, or from being made for this writer. */
export async function objectProblems(
  tenant: KubeObject,
  objects: readonly NamespaceObject[],
  writer: WriterRights,
  { cluster, objectResources, server }: ObjectCheck,
): Promise<Problem[]> {
  async function problemsOf(object: NamespaceObject): Promise<Problem[]> {
    const { kind, path } = object;
    const served: ApiResource | undefined = await cluster.resourceOf(kind);
    if (served?.namespaced === false)
      return [errorAt(`${path}.kind`, `"${kind.kind}" is cluster-scoped, so no namespace can hold it`)];
    if (!server) return writer.toKeep(object, served ?? likelyResourceOf(kind));
    if (!served) return [errorAt(`${path}.kind`, `the cluster has no kind "${kind.kind}" in ${apiVersionOf(kind)}`)];
    const name = resourceName(served);
    if (!objectResources.some((one) => resourceName(one) === name))
      return [errorAt(path, `Pratique may not keep ${name}; build it with --tenant-object ${name}`)];
    const problems = await writer.toKeep(object, served);
    return problems.length > 0 ? problems : dryRun(tenant, object, server);
  }
  return (await Promise.all(objects.map(problemsOf))).flat();
}

/** Only the API server knows every kind's fields. What else it may object to is the controller's to report. */
async function dryRun(
  tenant: KubeObject,
  { template, path }: NamespaceObject,
  { client, namespace }: NonNullable<ObjectCheck["server"]>,
): Promise<Problem[]> {
  if (!template) return [];
  try {
    const object = fill(template, { tenant, namespace: { metadata: { name: namespace } } });
    const options = { dryRun: true, fieldValidation: "Strict", timeoutMs: 5000 } as const;
    await client.create({ ...object, metadata: { ...object.metadata, namespace } }, options);
  } catch (error) {
    // A template may read what only the Tenant's namespaces have.
    if (!isKubeError(error) && !(error instanceof InputError)) throw error;
    const isFaulty = isKubeError(error, "BadRequest", "Invalid") && !/denied (the )?request/.test(error.message);
    if (isFaulty) return [errorAt(path, `the API server refuses it: ${error.message}`)];
  }
  return [];
}
