import { apiVersionOf, isRecord, type KubeObject } from "@pratique/core";
import { NAMESPACE_OWNER_ROLE, TENANT_KIND } from "../names.js";
import { Place } from "../schema/shape.js";
import { readTenant, type RuleSpec, type Tenant, type TenantSpec, tenantSpec } from "../schema/tenant.js";
import { countRules, deprecatedRules } from "./deprecated-rules.js";
import { deprecatedFields, deprecatedSpec, dropped, isEmpty } from "./deprecated-schema.js";
import { withOurSelectors, withOurTemplates } from "./renaming.js";

/** What kubectl and Capsule's controller note on an object, and what becomes a rule. */
const NOT_CARRIED =
  /^(kubectl\.kubernetes\.io\/last-applied-configuration$|(quota|used)\.resources\.capsule\.clastix\.io\/)/;
const OWNER_FIELDS = {
  proxySettings: dropped("it is for capsule-proxy, which Pratique does not replace"),
  labels: dropped("to label a RoleBinding, list it under additionalRoleBindings"),
  annotations: dropped("to annotate a RoleBinding, list it under additionalRoleBindings"),
};

/** `place` is the document's root, and gets an error for whatever would be lost. */
export function convertTenant(source: KubeObject, more: RuleSpec[], namespaceRoles: string[], place: Place): Tenant {
  const at = place.field("spec");
  const given = Object.entries(isRecord(source.spec) ? source.spec : {});
  if (source.spec != null && !isRecord(source.spec)) at.error("must be an object");
  const isDeprecated = ([name]: [string, unknown]): boolean => Object.hasOwn(deprecatedFields, name);
  const deprecated = deprecatedSpec.read(Object.fromEntries(given.filter(isDeprecated)), at);

  const kept: Record<string, unknown> = Object.fromEntries(given.filter((entry) => !isDeprecated(entry)));
  if (Array.isArray(kept.owners)) {
    kept.owners = kept.owners.map((owner: unknown, i) =>
      convertOwner(owner, namespaceRoles, at.field("owners").item(i)),
    );
  }
  const { quota } = deprecated.namespaceOptions ?? {};
  if (quota !== undefined) kept.namespaceOptions = { quota };
  for (const name of ["networkPolicies", "limitRanges"]) kept[name] &&= withOurTemplates(kept[name]);
  const spec = tenantSpec.read(kept, at);
  const tenant: Tenant = { apiVersion: apiVersionOf(TENANT_KIND), kind: "Tenant", metadata: metadataOf(source), spec };
  if (place.reading.errors > 0) return tenant;

  const own = spec.rules ?? [];
  const rewritten = deprecatedRules(deprecated, own, at);
  const rules = [...own, ...rewritten.map(({ rule }) => rule), ...countRules(source.metadata?.annotations), ...more];
  tenant.spec = withOurSelectors({ ...spec, ...(rules.length > 0 && { rules }) });
  renameGrantedRoles(tenant.spec, namespaceRoles);
  for (const { severity, path, message } of readTenant(tenant).problems) {
    if (severity !== "error") continue;
    const field = rewritten[Number(/^spec\.rules\[(\d+)]/.exec(path)?.[1]) - own.length]?.field;
    if (field) at.field(field).error(`cannot be converted: its rule's ${path.replace(/^.*?]\./, "")} ${message}`);
    else new Place(place.reading, path).error(message);
  }
  return tenant;
}

/** For an owner in a Tenant, and for a TenantOwner's spec. */
export function convertOwner(owner: unknown, namespaceRoles: string[], place: Place): unknown {
  if (!isRecord(owner)) return owner;
  const converted = { ...owner };
  for (const [name, shape] of Object.entries(OWNER_FIELDS)) {
    shape.read(owner[name], place.field(name));
    Reflect.deleteProperty(converted, name);
  }
  if (Array.isArray(owner.clusterRoles))
    converted.clusterRoles = ourRoles(owner.clusterRoles as string[], namespaceRoles);
  return converted;
}

function ourRole(role: string, namespaceRoles: string[]): string {
  return namespaceRoles.includes(role) ? NAMESPACE_OWNER_ROLE : role;
}

function ourRoles(roles: readonly string[], namespaceRoles: string[]): string[] {
  return [...new Set(roles.map((role) => ourRole(role, namespaceRoles)))];
}

/** Capsule's own roles go when it is uninstalled. */
function renameGrantedRoles({ additionalRoleBindings = [], rules = [] }: TenantSpec, namespaceRoles: string[]): void {
  const permissions = rules.flatMap((rule) => rule.permissions ?? []);
  for (const binding of [...additionalRoleBindings, ...permissions.flatMap(({ bindings = [] }) => bindings)])
    binding.clusterRoleName = ourRole(binding.clusterRoleName, namespaceRoles);
  for (const promotion of permissions.flatMap(({ promotions = [] }) => promotions))
    promotion.clusterRoles &&= ourRoles(promotion.clusterRoles, namespaceRoles);
}

/** What people wrote, without what the API server and Capsule added. */
export function metadataOf({ metadata = {} }: KubeObject): NonNullable<KubeObject["metadata"]> {
  const { name, labels } = metadata;
  const annotations = Object.fromEntries(
    Object.entries(metadata.annotations ?? {}).filter(([key]) => !NOT_CARRIED.test(key)),
  );
  return { name, ...(!isEmpty(labels) && { labels }), ...(!isEmpty(annotations) && { annotations }) };
}
