import { SUBJECT_KINDS } from "../schema/permissions.js";
import { choice, flag, list, type Place, struct, text } from "../schema/shape.js";
import { anything, dropped, regex, strings } from "./deprecated-schema.js";

const subjects = list("", struct("", { kind: choice("", SUBJECT_KINDS), name: text("") }, ["kind", "name"]));
/** These set up Capsule's own process, and say nothing about Tenants. */
const PROCESS_FIELDS = [
  "overrides",
  "enableTLSReconciler",
  "admission",
  "cacheInvalidation",
  "impersonation",
  "events",
];

const configuration = struct("", {
  users: subjects,
  userNames: strings,
  userGroups: strings,
  administrators: subjects,
  allowServiceAccountPromotion: flag(""),
  forceTenantPrefix: flag(""),
  protectedNamespaceRegex: regex,
  rbac: struct("", {
    deleter: text(""),
    provisioner: text(""),
    administrationClusterRoles: strings,
    promotionClusterRoles: strings,
  }),
  ignoreUserWithGroups: dropped("if these groups administer the cluster, name them with --administrator instead"),
  nodeMetadata: dropped("Pratique has no rules for owners' edits of Nodes. Take that right away, or write a policy"),
  ...Object.fromEntries(PROCESS_FIELDS.map((name) => [name, anything])),
});

export interface Configuration {
  /** Each is a flag, with its value if it takes one. */
  options: string[][];
  /** Capsule's ClusterRoles that give rights over a Namespace. */
  namespaceRoles: string[];
}

export const CAPSULE_NAMESPACE_ROLES = ["capsule-namespace-deleter", "capsule-namespace-provisioner"];

/** Turns a CapsuleConfiguration's spec into options of `serve` and `build`. */
export function readConfiguration(spec: unknown, place: Place): Configuration {
  const { users = [], userNames = [], userGroups = [], administrators = [], ...rest } = configuration.read(spec, place);
  const { deleter, provisioner, promotionClusterRoles } = rest.rbac ?? {};
  const namespaceRoles = [deleter ?? [], provisioner ?? []].flat();
  const others = promotionClusterRoles?.filter(
    (role) => ![...CAPSULE_NAMESPACE_ROLES, ...namespaceRoles].includes(role),
  );
  if (others?.length && rest.allowServiceAccountPromotion) {
    const advice = `give ${others.join(", ")} through a rule's permissions.promotions`;
    place.field("rbac.promotionClusterRoles").error(`cannot be converted: ${advice}`);
  }
  const tenantUsers = [
    ...users.map(({ kind, name }) => `${kind}:${name}`),
    ...userNames.map((name) => `User:${name}`),
    ...userGroups.map((name) => `Group:${name}`),
  ];
  const options = [
    ...administrators.map(({ kind, name }) => ["--administrator", `${kind}:${name}`]),
    ...[...new Set(tenantUsers)].map((subject) => ["--tenant-user", subject]),
    ...(rest.forceTenantPrefix ? [["--force-tenant-prefix"]] : []),
    ...(rest.protectedNamespaceRegex ? [["--protected-namespace", rest.protectedNamespaceRegex]] : []),
    ...(rest.allowServiceAccountPromotion ? [["--owner-promotion"]] : []),
  ];
  return { options, namespaceRoles };
}
