import {
  type AdmissionRequest,
  amountIn,
  type ClusterView,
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
import { RBAC_GROUP, rolesNamedBy } from "../roles.js";
import { groupsOf } from "../rules/metadata.js";
import { readTenant, type TenantSpec } from "../schema/tenant.js";

export interface TenantCheck {
  directory: Directory;
  cluster: ClusterView;
  bindableRoles: readonly string[];
  /** Absent offline. */
  live?: { discovery: Discovery; ledgers: Ledgers };
}

const error = (path: string, message: string): Problem => ({ severity: "error", path, message });

/** Judges a write of a Tenant itself. */
export async function validateTenant(request: AdmissionRequest, check: TenantCheck): Promise<Finding[]> {
  const { object, oldObject } = request;
  // Whatever is wrong with a stored spec must not keep its labels and finalizers from being edited.
  if (!object || (oldObject && jsonEqual(oldObject.spec, object.spec))) return [];
  const { spec, problems } = readTenant(object);
  if (problems.every(({ severity }) => severity !== "error")) {
    problems.push(...(await roleProblems(spec, request, check)));
    if (check.live) problems.push(...(await kindProblems(spec, check.live.discovery)));
    if (check.live && oldObject) problems.push(...(await quotaProblems(spec, oldObject, check.live.ledgers)));
  }
  if (check.directory.given.get(object.metadata?.name ?? "")) {
    const message = "a Tenant of this name is among the policy files, and holds in place of this one";
    problems.push({ severity: "warning", path: "metadata.name", message });
  }
  return problems.map(({ severity, path, message }) => ({
    action: severity === "error" ? "deny" : "warn",
    field: path,
    message: `${path}: ${message}`,
  }));
}

/** The controller binds these roles on the writer's behalf, so it must be no way around RBAC. */
async function roleProblems(
  spec: TenantSpec,
  { userInfo: user }: AdmissionRequest,
  check: TenantCheck,
): Promise<Problem[]> {
  const { bindableRoles, cluster } = check;
  const problems: Problem[] = [];
  for (const [name, path] of rolesNamedBy(spec)) {
    if (!bindableRoles.includes(name)) {
      problems.push(
        error(path, `Pratique may not bind the ClusterRole "${name}"; allowed: ${bindableRoles.join(", ")}`),
      );
      continue;
    }
    const resourceAttributes = { verb: "bind", group: RBAC_GROUP, resource: "clusterroles", name };
    const decision = await cluster.authorize({ user, resourceAttributes });
    if (decision.allowed) continue;
    const cause = decision.error === undefined ? "" : ` (${decision.error})`;
    problems.push(
      error(path, `"${user.username ?? ""}" may not bind the ClusterRole "${name}", so may not grant it${cause}`),
    );
  }
  return problems;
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
