import { kindOf, type SourceDocument } from "@pratique/core";
import type { LoadedPolicies } from "@pratique/loader";
import { isTenant } from "./formats.js";

/** A notice for each Tenant among a cluster's objects that these policies will not enforce. */
export function unenforcedTenants(existing: readonly SourceDocument[], policies: LoadedPolicies): string[] {
  const readsStored = policies.plugins.some(({ name }) => name === "tenant-rules");
  const given = new Set(
    policies.documents.flatMap(({ object }) =>
      isTenant(object) && object.kind === "Tenant" ? [object.metadata?.name] : [],
    ),
  );
  return existing.flatMap(({ source, object }) => {
    const { name } = object.metadata ?? {};
    if (
      object.kind !== "Tenant" ||
      !isTenant(object) ||
      given.has(name) ||
      (readsStored && kindOf(object).group === "pratique.dev")
    )
      return [];
    return `${source}: the Tenant "${name ?? ""}" is not enforced from the cluster's objects; give it as a policy`;
  });
}
