import { isDnsSubdomain } from "@pratique/core";
import { choice, choiceProblem, flag, type Infer, list, nonEmpty, type Place, refine, struct, text } from "./shape.js";
import { annotations, labels, labelSelector, templated } from "./values.js";

export const SUBJECT_KINDS = ["User", "Group", "ServiceAccount"] as const;
export const CUSTOM_AUDIENCES = ["TenantOwner", "Administrator", "CapsuleUser", "Controller"];

/** The parts of a ServiceAccount's username; undefined for any other. */
export function parseAccount(username: string): { namespace: string; name: string } | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:\s]+):([^:\s]+)$/.exec(username) ?? [];
  return namespace === undefined || name === undefined ? undefined : { namespace, name };
}

const roleName = nonEmpty(text("A ClusterRole's name."));

export const ownerFields = {
  kind: choice("What the name is of.", SUBJECT_KINDS),
  name: nonEmpty(text("A username or a group. A ServiceAccount is written system:serviceaccount:NAMESPACE:NAME.")),
  clusterRoles: list(
    "Bound in each of the Tenant's namespaces. By default admin and pratique-namespace-owner.",
    roleName,
  ),
};

export function checkOwner({ kind, name }: { kind: string; name: string }, place: Place): void {
  if (kind !== "ServiceAccount" || parseAccount(name)) return;
  place.field("name").error(`"${name}" must be written system:serviceaccount:NAMESPACE:NAME`);
}

export const owner = refine(
  struct("Someone who may create the Tenant's namespaces and work in them.", ownerFields, ["kind", "name"]),
  checkOwner,
);

export const audienceMember = refine(
  struct(
    "Someone whose requests the rule judges.",
    {
      kind: choice("What the name is of.", [...SUBJECT_KINDS, "Custom"]),
      name: templated(nonEmpty(text(`A username or a group; for Custom, one of ${CUSTOM_AUDIENCES.join(", ")}.`))),
    },
    ["kind", "name"],
  ),
  ({ kind, name }, place) => {
    if (kind === "Custom") place.field("name").error(choiceProblem(name, CUSTOM_AUDIENCES));
  },
);

const bindingSubject = refine(
  struct(
    "A subject, as in a RoleBinding.",
    {
      kind: choice("What the name is of.", SUBJECT_KINDS),
      name: nonEmpty(text("The name of the user, group or ServiceAccount.")),
      namespace: text("A ServiceAccount's namespace. By default that of the RoleBinding."),
      apiGroup: text("It follows from the kind, and can be left out."),
    },
    ["kind", "name"],
  ),
  ({ kind, name }, place) => {
    if (kind !== "ServiceAccount" || isDnsSubdomain(name)) return;
    place.field("name").error(`"${name}" is not a ServiceAccount's own name; give its namespace under namespace`);
  },
);

export const roleBinding = struct(
  "A role and those who get it.",
  {
    clusterRoleName: roleName,
    subjects: nonEmpty(list("Those who get the role.", bindingSubject)),
    labels: labels("For the RoleBinding."),
    annotations: annotations("For the RoleBinding."),
  },
  ["clusterRoleName", "subjects"],
);

export const tenantPermissions = struct("Who owns the Tenant, beside those under owners.", {
  matchOwners: list(
    "A TenantOwner that any one of these selects is an owner.",
    labelSelector("For the labels of TenantOwners."),
  ),
  allowOwnerPromotion: flag(
    'Whether owners may make a ServiceAccount an owner, with the label owner.pratique.dev/promote: "true". By default they may, if Pratique runs with --owner-promotion.',
  ),
});

export const permissions = struct("RoleBindings that are kept in the namespaces that the rule selects.", {
  bindings: list("One RoleBinding for each, in each namespace.", roleBinding),
  promotions: list(
    'Roles, in every selected namespace, for the ServiceAccounts there that have the label pratique.dev/promote: "true".',
    struct("Roles, and the ServiceAccounts that get them.", {
      clusterRoles: list("The roles.", roleName),
      selector: labelSelector("For the ServiceAccounts' labels. By default all of them."),
    }),
  ),
});

export type Owner = Infer<typeof owner>;
export type AudienceMember = Infer<typeof audienceMember>;
export type BindingSubject = Infer<typeof bindingSubject>;
export type RoleBindingSpec = Infer<typeof roleBinding>;
