import { quoteRegex } from "../patterns.js";
import type { QuotaSpec } from "../schema/quota.js";
import type { Place } from "../schema/shape.js";
import type { Enforce, RuleSpec } from "../schema/tenant.js";
import type { DeprecatedSpec } from "./deprecated-schema.js";
import { metadataRules, type Rewritten } from "./metadata-rules.js";
import { imageRegexFor } from "./regexes.js";

const CONTAINERS = ["pod/containers", "pod/initcontainers", "pod/ephemeralcontainers"] as const;
const SERVICE_TYPES = { nodePort: "NodePort", externalName: "ExternalName", loadBalancer: "LoadBalancer" } as const;

/**
 * The rules that stand for Capsule's deprecated fields, to go after the Tenant's own. In Capsule a request must pass
 * both. So they deny where they can: allow lists add up, and would admit more.
 */
export function deprecatedRules(spec: DeprecatedSpec, own: readonly RuleSpec[], place: Place): Rewritten[] {
  const allowList = (field: string, isIn: (enforce: Enforce) => unknown, enforce: Enforce): Rewritten[] => {
    const i = own.findIndex((rule) => rule.enforce && rule.enforce.action !== "audit" && isIn(rule.enforce));
    if (i >= 0) place.field(field).error(`cannot be converted beside spec.rules[${i}]; say it in that rule instead`);
    return [{ field, rule: { enforce: { action: "allow", ...enforce } } }];
  };
  const { imagePullPolicies: policy = [], serviceOptions: { externalIPs } = {} } = spec;
  const cidrs = externalIPs?.allowed ?? [];
  return [
    ...(policy.length > 0
      ? allowList("imagePullPolicies", ({ workloads }) => workloads?.registries, {
          workloads: { targets: [...CONTAINERS], registries: [{ exp: ".*", policy }] },
        })
      : []),
    ...registryRules(spec, place),
    ...serviceTypeRules(spec),
    ...(cidrs.length > 0
      ? allowList("serviceOptions.externalIPs", ({ services }) => services?.externalIPs, {
          services: { externalIPs: { cidrs } },
        })
      : []),
    ...(externalIPs && cidrs.length === 0 ? deny("serviceOptions.externalIPs", { services: { externalIPs: {} } }) : []),
    ...metadataRules(spec),
    ...quotaRules(spec),
  ];
}

/** Capsule limits a custom resource by an annotation, `quota.resources.capsule.clastix.io/PLURAL.GROUP_VERSION`. */
export function countRules(annotations: Record<string, string> = {}): RuleSpec[] {
  const hard = Object.entries(annotations).flatMap(([key, limit]) => {
    const [, resource] = /^quota\.resources\.capsule\.clastix\.io\/([^_]+)/.exec(key) ?? [];
    return resource ? [[`count/${resource}`, limit] as const] : [];
  });
  return hard.length > 0 ? [{ quota: [{ name: "custom-resources", hard: Object.fromEntries(hard) }] }] : [];
}

const deny = (field: string, enforce: Enforce): Rewritten[] => [
  { field, rule: { enforce: { action: "deny", ...enforce } } },
];

function registryRules({ containerRegistries }: DeprecatedSpec, place: Place): Rewritten[] {
  if (!containerRegistries) return [];
  const { allowed = [], allowedRegex } = containerRegistries;
  const images = allowed.map((host) => `^${quoteRegex(host)}/`);
  const fromRegex = allowedRegex && imageRegexFor(allowedRegex);
  if (fromRegex) images.push(fromRegex);
  else if (allowedRegex) {
    const advice = "it is about the host alone. Write a rule with enforce.workloads.registries, about the whole image";
    place.field("containerRegistries.allowedRegex").error(`cannot be converted: ${advice}`);
  }
  const others = images.length > 0 ? { exp: images.join("|"), negate: true } : { exp: ".*" };
  return deny("containerRegistries", { workloads: { targets: [...CONTAINERS], registries: [others] } });
}

function serviceTypeRules({ serviceOptions }: DeprecatedSpec): Rewritten[] {
  const types = Object.entries(serviceOptions?.allowedServices ?? {})
    .filter(([, isAllowed]) => !isAllowed)
    .map(([name]) => SERVICE_TYPES[name as keyof typeof SERVICE_TYPES]);
  return types.length > 0 ? deny("serviceOptions.allowedServices", { services: { types } }) : [];
}

/** A budget for each namespace alone is what a ResourceQuota is. */
function quotaRules({ resourceQuotas: { scope, items = [] } = {} }: DeprecatedSpec): Rewritten[] {
  return items.flatMap(({ hard = {}, ...scopes }, i) => {
    if (Object.keys(hard).length === 0) return [];
    // A CRD takes a fraction only as a string.
    const limits = Object.entries(hard).map(([name, limit]) => [
      name,
      typeof limit === "number" ? String(limit) : limit,
    ]);
    const spec = { hard: Object.fromEntries(limits) as unknown, ...scopes };
    const rule: RuleSpec =
      scope === "Namespace"
        ? { objects: [{ apiVersion: "v1", kind: "ResourceQuota", metadata: { name: `pratique-${i}` }, spec }] }
        : { quota: [{ name: `resource-quota-${i}`, ...spec } as QuotaSpec] };
    return [{ field: `resourceQuotas.items[${i}]`, rule }];
  });
}
