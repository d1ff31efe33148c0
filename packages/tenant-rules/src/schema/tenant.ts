import { apiVersionOf, isDnsSubdomain, isRecord, kindOf, type KubeObject, type Problem } from "@pratique/core";
import { CAPSULE_TENANT_KIND, TENANT_KIND } from "../names.js";
import { classFields } from "./classes.js";
import { metadataEntry } from "./metadata.js";
import { ingress, ingressOptions, services } from "./network.js";
import { copies, limitRanges, networkPolicies, objects } from "./objects.js";
import { audienceMember, owner, permissions, roleBinding, tenantPermissions } from "./permissions.js";
import { quota } from "./quota.js";
import {
  choice,
  flag,
  type Infer,
  integer,
  list,
  map,
  Place,
  refine,
  type Shape,
  struct,
  text,
  unread,
} from "./shape.js";
import { labelSelector } from "./values.js";
import { workloads } from "./workloads.js";

const templatedFields = {
  audience: list("Whose requests enforce judges. By default everyone's.", audienceMember),
  enforce: struct("Checks and changes at admission. Its strings may hold templates.", {
    action: choice("The last allow or deny rule that matches a value decides; audit only records. By default deny.", [
      "allow",
      "deny",
      "audit",
    ]),
    workloads,
    services,
    ingress,
    metadata: list("Rules for labels and annotations.", metadataEntry),
  }),
};

/** The part of a rule that is read again once its templates are filled in. */
export const ruleBody = struct("", templatedFields);

const rule = struct("Checks, budgets and permissions for some of the Tenant's namespaces.", {
  namespaceSelector: labelSelector("Which of the Tenant's namespaces. By default all."),
  ...templatedFields,
  quota: list("Budgets that the selected namespaces share. Every one must pass.", quota),
  permissions,
  objects,
  copies,
});

export const tenantSpec = struct("Who owns the Tenant, and what holds in its namespaces.", {
  owners: list("Those who may create its namespaces.", owner),
  rules: refine(list("In order: a later rule overrides an earlier one.", rule), (rules, place) => {
    const seen = new Map<string, string>();
    rules.forEach(({ quota: quotas = [] }, i) =>
      quotas.forEach(({ name }, j) => {
        const at = place.item(i).field("quota").item(j);
        const first = seen.get(name);
        if (first === undefined) seen.set(name, at.path);
        else at.field("name").error(`"${name}" is the name of ${first} already`);
      }),
    );
  }),
  permissions: tenantPermissions,
  additionalRoleBindings: list("One RoleBinding for each, in each of the Tenant's namespaces.", roleBinding),
  namespaceOptions: struct("Limits on the Tenant's namespaces.", {
    quota: integer("The most namespaces that it may have. By default there is no limit.", 1, 2 ** 31 - 1),
  }),
  forceTenantPrefix: flag(
    'Whether the name of a new namespace must start with the Tenant\'s name and "-". By default --force-tenant-prefix decides.',
  ),
  networkPolicies,
  limitRanges,
  ingressOptions,
  ...classFields,
  cordoned: flag("Whether its namespaces are frozen: only administrators and Kubernetes itself may change anything."),
  preventDeletion: flag("Whether a request to delete the Tenant is refused."),
});

const count = (description: string): Shape<number> => integer(description, 0, Number.MAX_SAFE_INTEGER);
const amounts = (description: string): Shape<Record<string, string>> => map(description, text("An amount."));

export const tenantStatus = struct("What Pratique last saw of the Tenant.", {
  observedGeneration: count("The generation that this status is of."),
  namespaces: list("Its namespaces.", text("A namespace's name.")),
  owners: list("Its owners: those listed, the TenantOwners that it matches, and the promoted ServiceAccounts.", owner),
  size: count("How many namespaces it has."),
  quotas: list(
    "Its budgets.",
    struct("One budget.", {
      name: text("The quota's name."),
      hard: amounts("The limits."),
      used: amounts("What the stored objects use."),
    }),
  ),
  conditions: list(
    "Ready is True while the Tenant is valid and everything that it specifies has been applied.",
    struct(
      "One aspect of its state.",
      {
        type: text("The aspect."),
        status: choice("Whether it holds.", ["True", "False", "Unknown"]),
        reason: text("Why, in one word."),
        message: text("Why, in full."),
        observedGeneration: count("The generation that it was judged at."),
        lastTransitionTime: text("When the status last changed."),
      },
      ["type", "status"],
    ),
  ),
});

export type TenantSpec = Infer<typeof tenantSpec>;
export type TenantStatus = Infer<typeof tenantStatus>;
export type RuleSpec = Infer<typeof rule>;
export type RuleBody = Infer<typeof ruleBody>;
export type Enforce = NonNullable<RuleBody["enforce"]>;
export type Action = NonNullable<Enforce["action"]>;

/** A Tenant, as it is written and stored. */
export interface Tenant extends KubeObject {
  spec?: TenantSpec;
  status?: TenantStatus;
}

const document = struct("", { apiVersion: unread, kind: unread, metadata: unread, spec: tenantSpec, status: unread });

/** The spec can be relied on only if no problem is an error. */
export function readTenant(object: KubeObject): { spec: TenantSpec; problems: Problem[] } {
  const isCapsule = kindOf(object).group === CAPSULE_TENANT_KIND.group;
  const place = Place.root({ unknownFields: isCapsule ? "warning" : "error" });
  const apiVersion = apiVersionOf(isCapsule ? CAPSULE_TENANT_KIND : TENANT_KIND);
  if (object.apiVersion !== apiVersion) place.field("apiVersion").error(`must be ${apiVersion}`);
  place.field("metadata.name").error(nameProblem(isRecord(object.metadata) ? object.metadata.name : undefined));
  const { spec = {} } = document.read(object, place);
  return { spec, problems: place.reading.problems };
}

function nameProblem(name: unknown): string | undefined {
  if (typeof name !== "string" || name === "") return "is required";
  if (name.length <= 63 && isDnsSubdomain(name)) return undefined;
  return `"${name}" must be at most 63 lower-case letters, digits, "-" and ".", starting and ending with a letter or digit`;
}
