import { apiVersionOf, type k8s, type KubeObject, type Labels } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { digestOf } from "../digest.js";
import { TENANT_LABEL } from "../names.js";
import { RBAC_GROUP, ROLE_BINDING_KIND, rolesOf } from "../roles.js";
import { type BindingSubject, type Owner, parseAccount } from "../schema/permissions.js";
import type { TenantVersion } from "../tenant-version.js";

/** With the tenant label, it marks the RoleBindings that are the controller's to change and delete. */
export const BINDING_PREFIX = "pratique:";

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

/** The RoleBindings that a Tenant calls for. `promotedIn` gives a namespace's ServiceAccounts that ask for promotion. */
export function wantedBindings(
  tenant: TenantVersion,
  namespaces: readonly KubeObject[],
  promotedIn: (namespace: string) => readonly KubeObject[],
): k8s.RoleBinding[] {
  const ofOwners = (tenant.spec.source.owners ?? []).flatMap((owner) =>
    rolesOf(owner).map((role): Grant => ({ purpose: "owners", role, subjects: [subjectOf(owner)] })),
  );
  const ofRules = tenant.spec.rules.map(
    ({ selects, spec: { permissions: { bindings = [], promotions = [] } = {} } }) => {
      const selected = promotions.length > 0 ? namespaces.filter(({ metadata }) => selects(metadata?.labels)) : [];
      const accounts = selected.flatMap(({ metadata }) => promotedIn(metadata?.name ?? ""));
      const grants: Grant[] = [
        ...bindings.map(({ clusterRoleName: role, subjects: given, labels = {}, annotations = {} }) => {
          const subjects = distinctSubjects(given.map(asStored));
          const purpose = [subjects, Object.entries(labels).sort(), Object.entries(annotations).sort()];
          return { purpose, role, subjects, labels, annotations };
        }),
        ...promotions.flatMap(({ clusterRoles = [], selector }) => {
          const matches = compileSelector(selector);
          const subjects = accounts
            .filter(({ metadata }) => matches(metadata?.labels))
            .map(({ metadata }) => ({
              kind: "ServiceAccount",
              name: metadata?.name ?? "",
              namespace: metadata?.namespace,
            }));
          return subjects.length === 0 ? [] : clusterRoles.map((role) => ({ purpose: "promotions", role, subjects }));
        }),
      ];
      return { selects, grants };
    },
  );

  return namespaces.flatMap(({ metadata }) => {
    const grants = [...ofOwners, ...ofRules.flatMap((rule) => (rule.selects(metadata?.labels) ? rule.grants : []))];
    const byName = new Map<string, Grant>();
    for (const grant of grants) {
      const name = `${BINDING_PREFIX}${grant.role}:${digestOf([tenant.name, grant.purpose], 12)}`;
      byName.set(name, { ...grant, subjects: [...(byName.get(name)?.subjects ?? []), ...grant.subjects] });
    }
    return [...byName].map(([name, { role, subjects, labels, annotations }]) => ({
      apiVersion: apiVersionOf(ROLE_BINDING_KIND),
      kind: ROLE_BINDING_KIND.kind,
      metadata: { name, namespace: metadata?.name, labels: { ...labels, [TENANT_LABEL]: tenant.name }, annotations },
      roleRef: { apiGroup: RBAC_GROUP, kind: "ClusterRole", name: role },
      subjects: distinctSubjects(subjects),
    }));
  });
}

/** As the API server stores it, so that the two can be compared. */
function asStored({ kind, name, namespace }: BindingSubject): k8s.Subject {
  return kind === "ServiceAccount"
    ? { kind, name, ...(namespace && { namespace }) }
    : { kind, name, apiGroup: RBAC_GROUP };
}
