import { type AdmissionRequest, andThen, type Finding, type MaybePromise, NAMESPACE_KIND } from "@pratique/core";
import { RuleFault } from "../compiled-spec.js";
import { Report } from "../report.js";
import { Requester } from "../requester.js";
import { denyGuardedChanges, guardedChanges } from "../rules/guarded-keys.js";
import { denyRemovals, validateMetadata, wasDenied } from "../rules/metadata.js";
import type { RuleSet } from "../rules/rule-set.js";
import { CUSTOM_AUDIENCES } from "../schema/permissions.js";
import { audienceOf, rulesFor } from "./audience.js";
import type { TenantNamespace } from "./tenant-namespace.js";

/** Applies the metadata rules to a Namespace. On an update, a forbidden key is judged only if it comes, changes or goes. */
export function validateNamespaceMetadata(
  request: AdmissionRequest,
  tenantNamespace: TenantNamespace,
): MaybePromise<Finding[]> {
  const { userInfo, oldObject: old } = request;
  const { namespace, tenant, directory, cluster } = tenantNamespace;
  const report = new Report(tenant.name);
  const earlier = old ? rulesFor(userInfo, { ...tenantNamespace, namespace: old }, new Report(tenant.name)) : undefined;
  return andThen(earlier, (oldRules) =>
    andThen(rulesFor(userInfo, tenantNamespace, report), (rules) => {
      if (!rules) return report.findings;
      const oldPolicies = oldRules?.metadataFor(NAMESPACE_KIND) ?? [];
      validateMetadata(
        rules.metadataFor(NAMESPACE_KIND),
        namespace,
        report,
        old ? wasDenied(oldPolicies, old) : undefined,
      );
      const removals = new Report(tenant.name);
      if (old) denyRemovals(oldPolicies, old, namespace, removals);
      // Under a rule with no audience, nobody could otherwise ever take the key off.
      const isExcused = removals.isDenied && new Requester(userInfo, directory, cluster).isAdministrator();
      return andThen(isExcused, (excused) => (excused ? report.findings : [...report.findings, ...removals.findings]));
    }),
  );
}

/** Keeps those inside a Tenant from choosing which rules hold for them. */
export function validateGuardedKeys(
  request: AdmissionRequest,
  tenantNamespace: TenantNamespace,
): MaybePromise<Finding[]> {
  const { userInfo, oldObject: old } = request;
  const { namespace, tenant, directory } = tenantNamespace;
  // Membership decides on the labels that give the Tenant.
  const changes = guardedChanges(tenant.spec.guardedKeys, old, namespace).filter(
    ({ field, key }) => field !== "labels" || !directory.labels.includes(key),
  );
  if (changes.length === 0 || directory.isListedAdministrator(userInfo)) return [];
  return andThen(audienceOf(userInfo, tenantNamespace, CUSTOM_AUDIENCES), (isRequester) => {
    const report = new Report(tenant.name);
    const rulesAt = (state: TenantNamespace["namespace"]): RuleSet | undefined => {
      // Templates take the old value where there is one, and else the new: the rule that allows a key may also read it.
      const { labels, annotations } = namespace.metadata ?? {};
      const metadata = {
        ...state.metadata,
        labels: { ...labels, ...state.metadata?.labels },
        annotations: { ...annotations, ...state.metadata?.annotations },
      };
      const rules = tenant.spec.rulesIn({ tenant: tenant.object, namespace: { ...state, metadata } }, state);
      return rules instanceof RuleFault ? undefined : rules.forAudience(isRequester);
    };
    denyGuardedChanges(changes, namespace, rulesAt, report);
    return andThen(report.isDenied && isConfined(request, tenantNamespace), (confined) =>
      confined ? report.findings : [],
    );
  });
}

/** Whether this is a tenant user, or someone to whom an owner can have passed on the right to edit the Namespace. */
export function isConfined(request: AdmissionRequest, tenantNamespace: TenantNamespace): MaybePromise<boolean> {
  const { directory, cluster } = tenantNamespace;
  if (directory.isListedAdministrator(request.userInfo)) return false;
  return andThen(
    new Requester(request.userInfo, directory, cluster).isTenantUser(),
    (isTenantUser) => isTenantUser || editsByRoleBinding(request, tenantNamespace),
  );
}

async function editsByRoleBinding(
  { userInfo: user, operation, subResource: subresource }: AdmissionRequest,
  { namespace: { metadata }, directory, cluster }: TenantNamespace,
): Promise<boolean> {
  const target = { group: "", resource: "namespaces", subresource, name: metadata?.name ?? "" };
  const ask = (namespace?: string): Promise<{ allowed: boolean; error?: string }[]> =>
    Promise.all(
      ["update", "patch"].map(async (verb) =>
        cluster.authorize({ user, resourceAttributes: { ...target, verb, namespace } }),
      ),
    );
  if ((await ask()).some(({ allowed }) => allowed)) return false;
  // Something has authorized this edit, and an owner can delete that RoleBinding while the request is under way.
  if (directory.isConnected && operation === "UPDATE") return true;
  return (await ask(target.name)).some(({ allowed, error }) => allowed || error !== undefined);
}
