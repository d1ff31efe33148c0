import { type GroupKind, NAMESPACE_KIND } from "@pratique/core";
import type { CompiledSpec } from "./compiled-spec.js";
import { GATEWAY_GROUP, ROUTE_KINDS } from "./gateway-routes.js";
import { TENANT_KIND } from "./names.js";
import { hostnameKindsOf } from "./rules/hostnames.js";
import { groupsOf } from "./rules/metadata.js";

const ALWAYS: GroupKind[] = [
  TENANT_KIND,
  NAMESPACE_KIND,
  { group: "", kind: "Pod" },
  { group: "", kind: "Service" },
  { group: "", kind: "PersistentVolumeClaim" },
  { group: "networking.k8s.io", kind: "Ingress" },
];

const inGroup = (group: string, kinds: readonly string[]): GroupKind[] => kinds.map((kind) => ({ group, kind }));

/** A pattern or a template could stand for any. */
const exactOrAny = (name: string): string => (/^[\w.-]*$/.test(name) ? name : "*");

/** The kinds that these Tenants have rules for. The policies match every kind, but have nothing to say of the others. */
export function kindsJudgedBy(specs: readonly CompiledSpec[]): GroupKind[] {
  const named = specs.flatMap(({ rules }) =>
    rules.flatMap(({ spec: { enforce = {} } }) => [
      ...(enforce.ingress?.types ?? []).flatMap(hostnameKindsOf),
      ...(enforce.metadata ?? []).flatMap((entry) =>
        groupsOf(entry).flatMap((pattern) => {
          const group = pattern === "v1" ? "" : exactOrAny(pattern.split("/")[0] ?? "");
          return entry.kinds.map((kind) => ({ group, kind: exactOrAny(kind.trim()) }));
        }),
      ),
    ]),
  );
  const byField = specs.flatMap(({ source, ingress }) => [
    ...(source.gatewayOptions?.allowedClasses ? inGroup(GATEWAY_GROUP, ["Gateway"]) : []),
    ...(source.deviceClasses ? inGroup("resource.k8s.io", ["ResourceClaim", "ResourceClaimTemplate"]) : []),
    ...(ingress.collisionScope === "Disabled" ? [] : inGroup(GATEWAY_GROUP, ROUTE_KINDS)),
  ]);
  return [...ALWAYS, ...named, ...byField];
}
