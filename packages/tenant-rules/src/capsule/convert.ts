import { apiVersionOf, kindOf, type KubeObject, type SourceDocument } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { CAPSULE_OWNER_TENANT_LABEL, CAPSULE_TENANT_KIND, TENANT_OWNER_KIND, TENANT_LABEL } from "../names.js";
import { Place } from "../schema/shape.js";
import { type TenantOwnerSpec, tenantOwnerSpec } from "../schema/tenant-owner.js";
import type { Tenant } from "../schema/tenant.js";
import { CAPSULE_NAMESPACE_ROLES, readConfiguration } from "./configuration.js";
import { readReplication } from "./replication.js";
import { optionsFor, type Right, rightsFor } from "./requirements.js";
import { convertOwner, convertTenant, metadataOf } from "./tenant.js";

export interface CapsuleConversion {
  objects: KubeObject[];
  /** What would be lost or is invalid, each with its file and field. With any, the rest is not to be used. */
  errors: string[];
  notices: string[];
  /** For `serve` and `build`. Each is a flag, with its value if it takes one. */
  options: string[][];
  rights: Right[];
}

const QUOTA_ADVICE = "give each Tenant a rule with quota";
const ADVICE: Record<string, string> = {
  TenantResource: "an administrator can list its objects in a rule of the Tenant, under objects or copies",
  ResourcePool: QUOTA_ADVICE,
  ResourcePoolClaim: QUOTA_ADVICE,
  CustomQuota: QUOTA_ADVICE,
  GlobalCustomQuota: QUOTA_ADVICE,
  GlobalResourceQuota: QUOTA_ADVICE,
};
const CONVERTED_KINDS = ["Tenant", "TenantOwner", "GlobalTenantResource", "CapsuleConfiguration"];

export const isCapsuleObject = (object: KubeObject): boolean => kindOf(object).group === CAPSULE_TENANT_KIND.group;

/** Turns Capsule's objects into our Tenants and TenantOwners, and says what it takes to run them. */
export function convertCapsule(documents: readonly SourceDocument[]): CapsuleConversion {
  const all = documents.map((document) => ({ ...document, place: Place.root() }));
  const known = all.filter(({ object, place }) => isConvertible(object, place));
  const ofKind = (kind: string): typeof all => known.filter(({ object }) => object.kind === kind);

  for (const kind of ["Tenant", "TenantOwner"]) checkNames(ofKind(kind));

  const configurations = ofKind("CapsuleConfiguration").map(({ object, place }) =>
    readConfiguration(object.spec ?? {}, place.field("spec")),
  );
  const namespaceRoles = [...CAPSULE_NAMESPACE_ROLES, ...configurations.flatMap((one) => one.namespaceRoles)];
  const replications = ofKind("GlobalTenantResource").flatMap(({ object, place }) => {
    const replication = readReplication(object.spec ?? {}, place.field("spec"));
    if (replication && !ofKind("Tenant").some((tenant) => replication.selects(tenant.object))) {
      place.field("spec.tenantSelector").error("selects none of the Tenants given. Convert it together with them");
    }
    return replication ?? [];
  });
  const owners = ofKind("TenantOwner").map(({ object, place }) => convertTenantOwner(object, namespaceRoles, place));
  const tenants = ofKind("Tenant").map(({ object, place }) => {
    const replicated = replications.flatMap((one) => (one.selects(object) ? one.rules : []));
    return convertTenant(object, replicated, namespaceRoles, place);
  });

  const errors = all.flatMap(({ source, place }) =>
    place.reading.problems.flatMap(({ severity, path, message }) =>
      severity === "error" ? `${source}: ${path}: ${message}` : [],
    ),
  );
  if (errors.length > 0) return { objects: [], errors, notices: [], options: [], rights: [] };

  const specs = [...tenants.map(({ spec = {} }) => spec), { owners: owners.map(({ spec }) => spec) }];
  const options = [...configurations.flatMap((one) => one.options), ...optionsFor(specs)];
  const notices = [
    ...tenants.flatMap((tenant) => unmatchedOwners(tenant, owners)),
    ...(replications.length > 0 ? [REPLICATION_NOTICE] : []),
    ...(options.some(([flag]) => flag === "--owner-promotion") ? [PROMOTION_NOTICE] : []),
    ...(configurations.length === 0 && tenants.length > 0 ? [CONFIGURATION_NOTICE] : []),
  ];
  return { objects: [...tenants, ...owners], errors, notices, options, rights: rightsFor(specs) };
}

const REPLICATION_NOTICE =
  "each GlobalTenantResource became rules of the Tenants that it selects. A new Tenant needs those rules too";
const PROMOTION_NOTICE =
  "with --owner-promotion, a promoted ServiceAccount also gets the role admin in its Tenant's namespaces";
const CONFIGURATION_NOTICE =
  "no CapsuleConfiguration was given. Add it to learn which --administrator and --tenant-user options you need";

function isConvertible({ apiVersion, kind = "" }: KubeObject, place: Place): boolean {
  const current = apiVersionOf(CAPSULE_TENANT_KIND);
  if (!CONVERTED_KINDS.includes(kind)) {
    const advice = Object.hasOwn(ADVICE, kind) ? ADVICE[kind] : "leave it out";
    place.field("kind").error(`cannot be converted: Pratique has no ${kind}; ${advice}`);
  } else if (apiVersion !== current) {
    place
      .field("apiVersion")
      .error(`must be ${current}. Capsule serves that: kubectl get ${kind}.v1beta2.capsule.clastix.io`);
  }
  return place.reading.errors === 0;
}

/** Of two with one name, `kubectl apply` would keep only the last. */
function checkNames(documents: readonly (SourceDocument & { place: Place })[]): void {
  const sources = new Map<string, string>();
  for (const { source, object, place } of documents) {
    const name = object.metadata?.name;
    const first = name && sources.get(name);
    if (!name) place.field("metadata.name").error("is required");
    else if (first) place.field("metadata.name").error(`"${name}" is in ${first} already`);
    else sources.set(name, source);
  }
}

function convertTenantOwner(
  source: KubeObject,
  namespaceRoles: string[],
  place: Place,
): KubeObject & { spec: TenantOwnerSpec } {
  const at = place.field("spec");
  const spec = tenantOwnerSpec.read(convertOwner(source.spec ?? {}, namespaceRoles, at), at);
  const metadata = metadataOf(source);
  const tenant = metadata.labels?.[CAPSULE_OWNER_TENANT_LABEL];
  // Capsule's label stays, since matchOwners may select by it.
  if (tenant) metadata.labels = { ...metadata.labels, [TENANT_LABEL]: tenant };
  return { apiVersion: apiVersionOf(TENANT_OWNER_KIND), kind: "TenantOwner", metadata, spec };
}

function unmatchedOwners({ metadata, spec }: Tenant, owners: readonly KubeObject[]): string[] {
  return (spec?.permissions?.matchOwners ?? []).flatMap((selector, i) => {
    const selects = compileSelector(selector);
    if (owners.some((owner) => selects(owner.metadata?.labels))) return [];
    return `Tenant ${metadata?.name ?? ""}: spec.permissions.matchOwners[${i}] selects none of the TenantOwners given. Convert those too`;
  });
}
