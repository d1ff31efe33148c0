import { apiVersionOf, type GroupVersionKind, type k8s, type KubeObject } from "@pratique/core";
import { digestOf } from "../digest.js";
import {
  NAMESPACE_CREATOR_ROLE,
  NAMESPACE_OWNER_ROLE,
  OWNER_MARK,
  RESERVED_PREFIX,
  TENANT_KIND,
  TENANT_LABEL,
} from "../names.js";
import { admissionKind, VALIDATING_WEBHOOKS_KIND } from "../registered-webhooks.js";
import { parseAccount } from "../schema/permissions.js";
import type { Subject } from "../subjects.js";

export const POLICY_KIND = admissionKind("ValidatingAdmissionPolicy");
export const POLICY_BINDING_KIND = admissionKind("ValidatingAdmissionPolicyBinding");

export interface GuardSettings {
  /** The names that the webhooks skip. */
  reserved: readonly string[];
  /** Those of the protected names. */
  patterns: readonly string[];
  administrators: readonly Subject[];
  tenantUsers: readonly Subject[];
  /** Pratique's own. */
  namespace: string;
  /** The username of Pratique's own account. */
  account: string;
}

/** What has the API server itself refuse an owner's namespace if its name is reserved or it has no Tenant, and their patch of one that they may not update. */
export interface Guard {
  objects: KubeObject[];
  /** A Namespace whose dry run is refused by this version of the guard and no other, whoever asks. */
  probe: KubeObject;
  /** A part of that refusal. */
  refusal: string;
}

const PROBE_ANNOTATION = "pratique.dev/guard-probe";
const RULE = { apiGroups: [""], apiVersions: ["v1"], resources: ["namespaces"], operations: ["CREATE", "UPDATE"] };
const IS_CREATE = 'request.operation == "CREATE"';
const LACKS_LABEL = `!(has(object.metadata.labels) && "${TENANT_LABEL}" in object.metadata.labels)`;

export function policyGuard(settings: GuardSettings): Guard {
  const refusal = "metadata.name: this name is reserved, so no Tenant can have it";
  const spec = {
    failurePolicy: "Fail",
    matchConstraints: { resourceRules: [RULE] },
    matchConditions: [
      ...onlyFor("CREATE", createsAsTenantUser(settings)),
      ...onlyFor("UPDATE", patchesAsOwnerOnly(settings)),
    ],
    validations: [
      {
        expression: IS_CREATE,
        reason: "Forbidden",
        message: `an owner may edit only the namespaces of their own Tenants, in which they have the role ${NAMESPACE_OWNER_ROLE}`,
      },
      { expression: `!(${isReserved(settings)})`, reason: "Forbidden", message: refusal },
      {
        expression: `!(${LACKS_LABEL})`,
        reason: "Forbidden",
        message: `metadata.labels[${TENANT_LABEL}]: the namespace must belong to a Tenant; set this label, or start the name with a Tenant's and "-"`,
      },
    ],
  };
  const binding = { policyName: NAMESPACE_CREATOR_ROLE, validationActions: ["Deny"] };
  const objects = [objectOf(POLICY_KIND, { spec }), objectOf(POLICY_BINDING_KIND, { spec: binding })];
  return { objects, probe: probeOf(settings), refusal };
}

/** For Kubernetes before 1.30. The webhook gets only what must be refused, and nothing answers it. */
export function webhookGuard(settings: GuardSettings): Guard {
  const refusal = "needs-a-tenant-label-and-no-reserved-name.pratique.dev";
  const webhook = {
    name: refusal,
    clientConfig: { service: { namespace: settings.namespace, name: "always-refused" } },
    rules: [{ ...RULE, operations: ["CREATE"] }],
    matchConditions: [
      { name: "outside-every-tenant", expression: `${isReserved(settings)} || ${LACKS_LABEL}` },
      ...createsAsTenantUser(settings),
    ],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    failurePolicy: "Fail",
    timeoutSeconds: 1,
  };
  const forEdits = {
    ...webhook,
    name: "owners-edit-only-their-own-namespaces.pratique.dev",
    rules: [{ ...RULE, operations: ["UPDATE"] }],
    matchConditions: patchesAsOwnerOnly(settings),
  };
  return {
    objects: [objectOf(VALIDATING_WEBHOOKS_KIND, { webhooks: [webhook, forEdits] })],
    probe: probeOf(settings),
    refusal,
  };
}

function isReserved({ reserved, patterns }: GuardSettings): string {
  const tests = [
    `.startsWith("${RESERVED_PREFIX}")`,
    ` in ${JSON.stringify(reserved)}`,
    ...patterns.map((pattern) => `.matches(${JSON.stringify(pattern)})`),
  ];
  return tests.map((test) => `object.metadata.name${test}`).join(" || ");
}

function may(verb: string, authorizer = "authorizer"): string {
  return `${authorizer}.group("${TENANT_KIND.group}").resource("${OWNER_MARK.resource}").subresource("${OWNER_MARK.subresource}").check("${verb}").allowed()`;
}

function mayOnNamespace(verb: string): string {
  const name = "object.metadata.name";
  return `authorizer.group("").resource("namespaces").namespace(${name}).name(${name}).check("${verb}").allowed()`;
}

/**
 * Owners are told by a verb that comes in one ClusterRole with their right, so a new owner never has one without the
 * other. A request is authorized before its body is read, so by now its sender may have lost both.
 */
function isOrWasOwner(verb: string): string {
  return `${may(OWNER_MARK.verb)} || !${mayOnNamespace(verb)}`;
}

/**
 * Owners may patch every Namespace, since RBAC cannot allow that for new ones alone. The right to update one comes
 * only with a RoleBinding in it, so that tells theirs from the others. An expression can afford two checks at most.
 */
function patchesAsOwnerOnly({ administrators }: GuardSettings): k8s.MatchCondition[] {
  return [
    { name: "not-theirs-to-edit", expression: `!(${isAmong(administrators)}) && !${mayOnNamespace("update")}` },
    { name: "by-an-owner", expression: isOrWasOwner("patch") },
  ];
}

/** Whoever has the owners' verb only by having every verb is no owner. */
function createsAsTenantUser(settings: GuardSettings): k8s.MatchCondition[] {
  const annotations = "object.metadata.annotations";
  const isProbe = `request.dryRun && has(${annotations}) && "${PROBE_ANNOTATION}" in ${annotations} && ${annotations}["${PROBE_ANNOTATION}"] == "${digestOf(settings)}"`;
  const { administrators, tenantUsers } = settings;
  const isTenantUser = `(${isAmong(tenantUsers)}) ? (${isInstalled(settings)} || ${may(OWNER_MARK.verb)}) : (${isOrWasOwner("create")})`;
  return [
    { name: "by-no-administrator", expression: `(${isProbe}) || (!(${isAmong(administrators)}) && !${may("*")})` },
    { name: "by-a-tenant-user", expression: `(${isProbe}) || (${isTenantUser})` },
  ];
}

/** The guard outlasts `helm uninstall`, and must then leave alone those whom the installation named. */
function isInstalled({ account }: GuardSettings): string {
  const own = parseAccount(account);
  if (!own) return "true";
  return may(
    OWNER_MARK.verb,
    `authorizer.serviceAccount(${JSON.stringify(own.namespace)}, ${JSON.stringify(own.name)})`,
  );
}

function onlyFor(operation: string, conditions: readonly k8s.MatchCondition[]): k8s.MatchCondition[] {
  return conditions.map(({ name, expression }) => ({
    name,
    expression: `request.operation != "${operation}" || (${expression})`,
  }));
}

function isAmong(subjects: readonly Subject[]): string {
  const names = (ofGroups: boolean): string =>
    JSON.stringify(subjects.flatMap(({ kind, name }) => ((kind === "Group") === ofGroups ? name : [])));
  const user = "request.userInfo";
  return `(has(${user}.username) && ${user}.username in ${names(false)}) || (has(${user}.groups) && ${user}.groups.exists(g, g in ${names(true)}))`;
}

/** Other policies mostly leave kube-system alone, and it exists, so a dry run that is let through ends in a conflict. */
function probeOf(settings: GuardSettings): KubeObject {
  const metadata = { name: "kube-system", annotations: { [PROBE_ANNOTATION]: digestOf(settings) } };
  return { apiVersion: "v1", kind: "Namespace", metadata };
}

function objectOf(kind: GroupVersionKind, content: object): KubeObject {
  return { apiVersion: apiVersionOf(kind), kind: kind.kind, metadata: { name: NAMESPACE_CREATOR_ROLE }, ...content };
}
