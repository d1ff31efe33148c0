import type { KubeObject } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { copies, objects } from "../schema/objects.js";
import { choice, list, type Place, refine, scalar, struct, text } from "../schema/shape.js";
import type { RuleSpec } from "../schema/tenant.js";
import { labelSelector } from "../schema/values.js";
import { anything, dropped, metadataFields } from "./deprecated-schema.js";
import { withOurSelectors, withOurTemplates } from "./renaming.js";

const GENERATE = "write a GeneratingPolicy or a Reconcile action for it";

const namespacedItem = struct("", {
  apiVersion: anything,
  kind: text(""),
  namespace: text(""),
  name: text(""),
  optional: anything,
  selector: dropped("a rule's copies take objects by name, so list them"),
});

const globalTenantResource = struct("", {
  tenantSelector: labelSelector(""),
  scope: refine(choice("", ["Namespace", "Tenant", "None"]), (scope, place) => {
    if (scope !== "Namespace") place.error(`cannot be converted: rules keep objects in each namespace; ${GENERATE}`);
  }),
  resources: list(
    "",
    struct("", {
      namespaceSelector: labelSelector(""),
      rawItems: list(
        "",
        scalar<KubeObject>({}, (item) => (typeof item === "object" ? undefined : "must be an object")),
      ),
      namespacedItems: list("", namespacedItem),
      additionalMetadata: struct("", metadataFields),
      generators: dropped(`Pratique runs no Go templates; ${GENERATE}`),
      context: dropped(`Pratique runs no Go templates; ${GENERATE}`),
    }),
  ),
  pruningOnDelete: dropped("Pratique deletes an object that its Tenant no longer lists", true),
  cordoned: dropped("a rule cannot be paused", false),
  // How and when Capsule does the work, which does not change the result.
  resyncPeriod: anything,
  dependsOn: anything,
  settings: anything,
  serviceAccount: anything,
});

export interface Replication {
  selects(tenant: KubeObject): boolean;
  rules: RuleSpec[];
}

/** A GlobalTenantResource becomes rules of each Tenant that it selects. */
export function readReplication(spec: unknown, place: Place): Replication | undefined {
  const { tenantSelector, resources = [] } = globalTenantResource.read(spec, place);
  if (place.reading.errors > 0) return undefined;
  const rules = resources.map(({ namespaceSelector, rawItems = [], namespacedItems = [], additionalMetadata }, i) => {
    const at = place.field("resources").item(i);
    if (namespacedItems.length > 0)
      dropped("copies get no more labels").read(additionalMetadata, at.field("additionalMetadata"));
    const items = rawItems.map((item) => withOurTemplates(withMetadata(item, additionalMetadata)));
    const sources = namespacedItems.map(({ kind, namespace, name }) => ({ kind, namespace, name }));
    return withOurSelectors<RuleSpec>({
      ...(namespaceSelector && { namespaceSelector }),
      ...(items.length > 0 && { objects: objects.read(items, at.field("rawItems")) }),
      ...(sources.length > 0 && { copies: copies.read(sources, at.field("namespacedItems")) }),
    });
  });
  const selector = compileSelector(tenantSelector ?? {});
  const selects = ({ metadata = {} }: KubeObject): boolean =>
    // Capsule gives each Tenant these labels, so a file may lack them.
    selector({
      "kubernetes.io/metadata.name": metadata.name ?? "",
      "capsule.clastix.io/tenant": metadata.name ?? "",
      ...metadata.labels,
    });
  return { selects, rules };
}

/** Capsule puts a raw item in each namespace, whichever it names. */
function withMetadata(
  item: KubeObject,
  more: Pick<NonNullable<KubeObject["metadata"]>, "labels" | "annotations"> = {},
): KubeObject {
  const metadata = { ...item.metadata };
  delete metadata.namespace;
  if (more.labels) metadata.labels = { ...metadata.labels, ...more.labels };
  if (more.annotations) metadata.annotations = { ...metadata.annotations, ...more.annotations };
  return { ...item, metadata };
}
