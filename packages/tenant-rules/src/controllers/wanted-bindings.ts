import { apiVersionOf, type k8s, type KubeObject, type Labels } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { digestOf } from "../digest.js";
import { BINDING_LABEL, BINDING_PREFIX, TENANT_LABEL } from "../names.js";
import { RBAC_GROUP, ROLE_BINDING_KIND } from "../roles.js";
import { type BindingSubject, type Owner, parseAccount, type RoleBindingSpec } from "../schema/permissions.js";
import type { TenantVersion } from "../tenant-version.js";
import type { Members } from "./owners.js";

interface Grant {
  /** Grants of one role for one purpose share a RoleBinding. */
  purpose: unknown;
  role: string;
  subjects: readonly k8s.Subject[];
  labels?: Labels;
  annotations?: Record<string, string>;
}

export function subjectOf({ kind, name }: Owner): k8s.Subject {
  const account = kind === "ServiceAccount" ? parseAccount(name) : undefined;
  return account ? { kind, ...account } : { kind, name, apiGroup: RBAC_GROUP };
}

/** Each once, in an order that does not depend on the one given. */
export function distinctSubjects(subjects: readonly k8s.Subject[]): k8s.Subject[] {
  const byKey = new Map(
    subjects.map((subject) => [`${subject.kind}/${subject.namespace ?? ""}/${subject.name}`, subject]),
  );
  return [...byKey.keys()].sort().flatMap((key) => byKey.get(key) ?? []);
}

/** The RoleBindings that a Tenant calls for in one of its namespaces. */
export function wantedBindings(
  tenant: TenantVersion,
  { metadata }: KubeObject,
  { owners, promoted }: Members,
): k8s.RoleBinding[] {
  const ofOwners = owners.flatMap((owner) =>
    owner.clusterRoles.map((role): Grant => ({ purpose: "owners", role, subjects: [subjectOf(owner)] })),
  );
  const ofRules = tenant.spec.rules
    .filter(({ selects }) => selects(metadata?.labels))
    .flatMap(({ selects, spec: { permissions: { bindings = [], promotions = [] } = {} } }) => [
      ...bindings.map(grantOf),
      ...promotions.flatMap(({ clusterRoles = [], selector }): Grant[] => {
        const matches = compileSelector(selector);
        const subjects = promoted
          .filter(({ account, home }) => selects(home.metadata?.labels) && matches(account.metadata?.labels))
          .map(({ account, home }) => ({
            kind: "ServiceAccount",
            name: account.metadata?.name ?? "",
            namespace: home.metadata?.name,
          }));
        return subjects.length === 0 ? [] : clusterRoles.map((role) => ({ purpose: "promotions", role, subjects }));
      }),
    ]);

  const byName = new Map<string, Grant>();
  for (const grant of [...ofOwners, ...(tenant.spec.source.additionalRoleBindings ?? []).map(grantOf), ...ofRules]) {
    const name = `${BINDING_PREFIX}${grant.role}:${digestOf([tenant.name, grant.purpose], 12)}`;
    byName.set(name, { ...grant, subjects: [...(byName.get(name)?.subjects ?? []), ...grant.subjects] });
  }
  return [...byName].map(([name, { role, subjects, labels, annotations }]) => ({
    apiVersion: apiVersionOf(ROLE_BINDING_KIND),
    kind: ROLE_BINDING_KIND.kind,
    metadata: {
      name,
      namespace: metadata?.name,
      labels: { ...labels, [TENANT_LABEL]: tenant.name, [BINDING_LABEL]: "true" },
      annotations,
    },
    roleRef: { apiGroup: RBAC_GROUP, kind: "ClusterRole", name: role },
    subjects: distinctSubjects(subjects),
  }));
}

function grantOf({ clusterRoleName: role, subjects: given, labels = {}, annotations = {} }: RoleBindingSpec): Grant {
  const subjects = distinctSubjects(given.map(asStored));
  const purpose = [subjects, Object.entries(labels).sort(), Object.entries(annotations).sort()];
  return { purpose, role, subjects, labels, annotations };
}

/** As the API server stores it, so that the two can be compared. */
function asStored({ kind, name, namespace }: BindingSubject): k8s.Subject {
  return kind === "ServiceAccount"
    ? { kind, name, ...(namespace && { namespace }) }
    : { kind, name, apiGroup: RBAC_GROUP };
}
