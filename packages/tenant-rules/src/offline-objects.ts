import { type ClusterView, InputError, type KubeObject } from "@pratique/core";
import type { Directory } from "./directory.js";
import { objectsIn, placed } from "./namespace-objects.js";
import { fill } from "./templates.js";

/** What the controller would make in a namespace from its Tenant's templates. Copies change no verdict, and are left out. */
export async function objectsKeptIn(
  namespace: KubeObject,
  directory: Directory,
  cluster: ClusterView,
): Promise<KubeObject[]> {
  const tenant = await directory.find(directory.tenantNameOf(namespace), cluster);
  if (!tenant || directory.isSkipped(namespace.metadata?.name ?? "")) return [];
  const scope = { tenant: tenant.object, namespace };
  return [...objectsIn(tenant.spec.objects, namespace.metadata).values()].flatMap(({ template }) => {
    try {
      return template ? [placed(fill(template, scope), scope)] : [];
    } catch (error) {
      // The controller could not make it either.
      if (error instanceof InputError) return [];
      throw error;
    }
  });
}
