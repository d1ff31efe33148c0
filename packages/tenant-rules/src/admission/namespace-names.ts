import { andThen, type ClusterIndex, type Finding, type MaybePromise, NAMESPACE_KIND } from "@pratique/core";
import { inTurn } from "../in-turn.js";
import { RESERVED_PREFIX, TENANT_KIND } from "../names.js";
import { Report } from "../report.js";
import type { Directory } from "../directory.js";
import type { TenantNamespace } from "./tenant-namespace.js";

const FIELD = "metadata.name";
const TENANTS_BY_PREFIX: ClusterIndex = { kind: TENANT_KIND, keys: ({ metadata }) => [`${metadata?.name ?? ""}-`] };

/** Refuses a name that no Tenant can have. */
export function checkReserved(name: string, tenant: string, directory: Directory): Finding[] | undefined {
  const pattern = directory.protectedNamespaces.find(({ test }) => test(name))?.source;
  if (!name.startsWith(RESERVED_PREFIX) && !directory.isSkipped(name) && pattern === undefined) return undefined;
  const cause = pattern === undefined ? "" : ` by --protected-namespace /${pattern}/`;
  const message = `${FIELD}: the name "${name}" is reserved${cause}, so the Tenant "${tenant}" cannot have it`;
  return [{ action: "deny", field: FIELD, message }];
}

export function forcesPrefix({ tenant, directory }: TenantNamespace): boolean {
  return tenant.spec.source.forceTenantPrefix ?? directory.forcesPrefix;
}

/** Refuses a new namespace whose name lacks its Tenant's prefix, or has the longer one of another Tenant. */
export function validatePrefix(tenantNamespace: TenantNamespace): MaybePromise<Finding[]> {
  const { namespace, tenant, directory, cluster } = tenantNamespace;
  if (!forcesPrefix(tenantNamespace)) return [];
  const name = namespace.metadata?.name || namespace.metadata?.generateName || "";
  const prefix = `${tenant.name}-`;
  const report = new Report(tenant.name);
  const deny = (advice: string): void => {
    const rule = tenant.spec.source.forceTenantPrefix ? "spec.forceTenantPrefix" : "--force-tenant-prefix";
    if (!report.isDenied) report.deny(FIELD, `the name "${name}" is denied`, rule, advice);
  };
  if (!name.startsWith(prefix)) deny(`allowed: a name that starts with "${prefix}"`);

  const ends = report.isDenied ? [] : [...name.slice(0, 63).matchAll(/-/g)].map(({ index }) => index + 1);
  const longer = ends.filter((end) => end > prefix.length).map((end) => name.slice(0, end));
  const checked = inTurn(longer, (other) =>
    andThen(directory.lookup(TENANTS_BY_PREFIX, other, cluster), ({ length }) => {
      if (length > 0) deny(`names that start with "${other}" are another Tenant's`);
    }),
  );
  // The API server then reports the conflict, which is how tools learn that they need not create it.
  const exists = (): MaybePromise<boolean> =>
    andThen(
      (cluster.admitted ?? cluster).get(NAMESPACE_KIND, name),
      (stored) => directory.tenantNameOf(stored) === tenant.name,
    );
  return andThen(
    andThen(checked, () => !report.isDenied || (name !== "" && exists())),
    (passes) => (passes ? [] : report.findings),
  );
}
