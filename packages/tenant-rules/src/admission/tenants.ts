import {
  type AdmissionRequest,
  amountIn,
  type Finding,
  jsonEqual,
  type KubeObject,
  type Problem,
} from "@pratique/core";
import { CompiledSpec } from "../compiled-spec.js";
import type { Directory } from "../directory.js";
import type { Discovery } from "../discovery.js";
import type { Ledgers } from "../ledger/ledgers.js";
import { quotaLedgerName, takenIn } from "../ledger/quota-ledger.js";
import { DEFAULT_OWNER_ROLES } from "../names.js";
import { rolesNamedBy, rolesOf } from "../roles.js";
import { groupsOf } from "../rules/metadata.js";
import { METADATA_FIELDS } from "../schema/metadata.js";
import { readTenant, type TenantSpec } from "../schema/tenant.js";
import { joins, ownerIn } from "../tenant-owners.js";
import { TenantVersion } from "../tenant-version.js";
import { referencesIn } from "../templates.js";
import { type ObjectCheck, objectProblems } from "./tenant-objects.js";
import { errorAt as error, WriterRights } from "./writer-rights.js";

export interface TenantCheck extends ObjectCheck {
  directory: Directory;
  bindableRoles: readonly string[];
  /** Absent offline. */
  live?: { discovery: Discovery; ledgers: Ledgers };
}

/** Judges a write of a Tenant itself. */
export async function validateTenant(request: AdmissionRequest, check: TenantCheck): Promise<Finding[]> {
  const { object, oldObject } = request;
  // Whatever is wrong with a stored spec must not keep its labels and finalizers from being edited.
  if (!object || (oldObject && jsonEqual(oldObject.spec, object.spec) && !changesObjects(object, oldObject))) return [];
  const { spec, problems } = readTenant(object);
  if (problems.every(({ severity }) => severity !== "error")) {
    problems.push(...(await rightsProblems(new TenantVersion(object), request, check)));
    if (check.live) problems.push(...(await kindProblems(spec, check.live.discovery)));
    if (check.live && oldObject) problems.push(...(await quotaProblems(spec, oldObject, check.live.ledgers)));
  }
  if (check.directory.given.get(object.metadata?.name ?? "")) {
    const message = "a Tenant of this name is among the policy files, and overrides this one";
    problems.push({ severity: "warning", path: "metadata.name", message });
  }
  return findingsOf(problems);
}

export function findingsOf(problems: readonly Problem[]): Finding[] {
  return problems.map(({ severity, path, message }) => ({
    action: severity === "error" ? "deny" : "warn",
    field: path,
    message: `${path}: ${message}`,
  }));
}

/** A template can put a Tenant's labels and annotations into the objects that it keeps. */
function changesObjects(tenant: KubeObject, old: KubeObject): boolean {
  const changed = METADATA_FIELDS.filter((field) => !jsonEqual(tenant.metadata?.[field], old.metadata?.[field]));
  if (changed.length === 0) return false;
  const read = new TenantVersion(tenant).spec.objects.flatMap(({ template }) => referencesIn(template));
  return read.some(({ path: [object, , name] }) => object === "tenant" && changed.some((field) => field === name));
}

async function rightsProblems(
  tenant: TenantVersion,
  request: AdmissionRequest,
  check: TenantCheck,
): Promise<Problem[]> {
  const { directory, cluster, bindableRoles } = check;
  const roles = rolesNamedBy(tenant.spec.source);
  for (const tenantOwner of await directory.listTenantOwners(cluster)) {
    const owner = joins(tenantOwner, tenant) ? ownerIn(tenantOwner) : undefined;
    // A role that Pratique will not bind is granted to nobody, and is no fault of this Tenant's.
    const granted = owner ? rolesOf(owner).filter((role) => bindableRoles.includes(role)) : [];
    for (const role of granted) if (!roles.has(role)) roles.set(role, "spec.permissions.matchOwners");
  }
  // Labels that are there already come into force.
  const { oldObject } = request;
  if (oldObject && directory.promotesOwnersIn(tenant) && !directory.promotesOwnersIn(new TenantVersion(oldObject)))
    for (const role of DEFAULT_OWNER_ROLES)
      if (!roles.has(role)) roles.set(role, "spec.permissions.allowOwnerPromotion");
  const writer = new WriterRights(request.userInfo, cluster, bindableRoles);
  return [
    ...(await writer.toGrant(roles)),
    ...(await objectProblems(tenant.object, tenant.spec.objects, writer, check)),
  ];
}

async function kindProblems({ rules = [] }: TenantSpec, discovery: Discovery): Promise<Problem[]> {
  const isOpen = (pattern: string): boolean => pattern.includes("*") || pattern.includes("{{");
  const problems: Problem[] = [];
  for (const [i, { enforce }] of rules.entries()) {
    for (const [j, entry] of (enforce?.metadata ?? []).entries()) {
      if (groupsOf(entry).some(isOpen)) continue;
      for (const [k, kind] of entry.kinds.entries()) {
        if (isOpen(kind)) continue;
        const path = `spec.rules[${i}].enforce.metadata[${j}].kinds[${k}]`;
        const served = await discovery.kindsIn(groupsOf(entry), kind.trim());
        if (served.length === 0)
          problems.push(error(path, `the cluster has no kind "${kind}" in ${groupsOf(entry).join(", ")}`));
        if (
          served.some(({ namespaced, group, resource }) => !namespaced && (group !== "" || resource !== "namespaces"))
        ) {
          problems.push(error(path, `"${kind}" is cluster-scoped; of those, only Namespace belongs to a Tenant`));
        }
      }
    }
  }
  return problems;
}

/** A whole quota can always be deleted, and a limit that is exceeded already can stay or rise. */
async function quotaProblems(spec: TenantSpec, stored: KubeObject, ledgers: Ledgers): Promise<Problem[]> {
  const old = readTenant(stored);
  if (old.problems.some(({ severity }) => severity === "error")) return [];
  const { quotas: before } = new CompiledSpec(old.spec);
  const selectorOf = ({ rules = [] }: TenantSpec, name: string): unknown =>
    rules.find(({ quota }) => quota?.some((one) => one.name === name))?.namespaceSelector ?? {};

  const problems: Problem[] = [];
  for (const { name, hard, path } of new CompiledSpec(spec).quotas) {
    const earlier = before.find((quota) => quota.name === name)?.hard ?? [];
    const cut = [...earlier].filter(([key, limit]) => !hard.has(key) || amountIn(hard, key).compare(limit) < 0);
    if (cut.length === 0) continue;
    const changesSelector = !jsonEqual(selectorOf(old.spec, name), selectorOf(spec, name));
    const { quota: quotaLedger } = await ledgers.read(quotaLedgerName(stored.metadata?.name ?? "", name));
    const taken = takenIn(quotaLedger);
    for (const [key] of cut) {
      const at = `${path}.hard[${key}]`;
      const what = hard.has(key) ? `lowered to ${String(hard.get(key))}` : "dropped";
      if (changesSelector) {
        problems.push(error(at, `cannot be ${what} while the rule's namespaceSelector changes; change that first`));
      } else if (amountIn(taken, key).compare(amountIn(hard, key)) > 0) {
        problems.push(error(at, `cannot be ${what} while ${String(amountIn(taken, key))} is used or reserved`));
      }
    }
  }
  return problems;
}
