import { apiVersionOf, isRecord, kindOf, type KubeObject, type Problem } from "@pratique/core";
import { CAPSULE_TENANT_OWNER_KIND, TENANT_OWNER_KIND } from "../names.js";
import { checkOwner, ownerFields } from "./permissions.js";
import { flag, type Infer, Place, refine, struct, unread } from "./shape.js";
import { labels } from "./values.js";

export const tenantOwnerSpec = refine(
  struct(
    "Someone who owns the Tenants that select this object.",
    {
      ...ownerFields,
      aggregate: flag("Whether they are a tenant user even while they own no Tenant. By default they are."),
    },
    ["kind", "name"],
  ),
  checkOwner,
);

export type TenantOwnerSpec = Infer<typeof tenantOwnerSpec>;

const document = struct(
  "",
  { apiVersion: unread, kind: unread, metadata: unread, spec: tenantOwnerSpec, status: unread },
  ["spec"],
);

/** The spec can be relied on only if no problem is an error. */
export function readTenantOwner(object: KubeObject): { spec: TenantOwnerSpec; problems: Problem[] } {
  const isCapsule = kindOf(object).group === CAPSULE_TENANT_OWNER_KIND.group;
  const place = Place.root({ unknownFields: isCapsule ? "warning" : "error" });
  const apiVersion = apiVersionOf(isCapsule ? CAPSULE_TENANT_OWNER_KIND : TENANT_OWNER_KIND);
  if (object.apiVersion !== apiVersion) place.field("apiVersion").error(`must be ${apiVersion}`);
  const metadata = isRecord(object.metadata) ? object.metadata : {};
  if (!metadata.name && !metadata.generateName) place.field("metadata.name").error("is required");
  if (metadata.labels != null) labels("").read(metadata.labels, place.field("metadata.labels"));
  return { spec: document.read(object, place).spec, problems: place.reading.problems };
}
