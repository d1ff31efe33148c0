import { createHash } from "node:crypto";
import type { ClusterNeed, GroupVersionKind, KubeObject } from "@pratique/core";
import { sanitizeResourceName } from "../sdk.js";
import { Contents } from "./contents.js";

export const STORE_KIND: GroupVersionKind = { group: "pratique.dev", version: "v1", kind: "PratiqueStore" };

/** Version 1 of the stored format. Every later release must be able to open it. */
export interface StoreObject extends KubeObject {
  capability?: string;
  data?: Record<string, string>;
  lastWrites?: string[];
}

export function contentsOf(object: StoreObject | undefined): Contents {
  return new Contents(Object.entries(object?.data ?? {}));
}

export const STORE_DEFINITION: KubeObject = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "pratiquestores.pratique.dev" },
  spec: {
    group: STORE_KIND.group,
    scope: "Namespaced",
    names: { kind: STORE_KIND.kind, plural: "pratiquestores", singular: "pratiquestore" },
    versions: [
      {
        name: STORE_KIND.version,
        served: true,
        storage: true,
        additionalPrinterColumns: [
          { name: "Capability", type: "string", jsonPath: ".capability" },
          { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
        ],
        schema: {
          openAPIV3Schema: {
            type: "object",
            description: "The Store of one Pratique capability, or the state of its schedules.",
            properties: {
              capability: { type: "string", description: "The capability's name." },
              data: {
                type: "object",
                description: "The keys and their values.",
                additionalProperties: { type: "string" },
                // Otherwise managedFields would hold a second copy of every key.
                "x-kubernetes-map-type": "atomic",
              },
              lastWrites: {
                type: "array",
                description:
                  "The last write of each recent writer, so that one whose reply was lost is not made twice.",
                items: { type: "string" },
              },
            },
          },
        },
      },
    ],
  },
};

export const STORE_NEED: ClusterNeed = {
  kind: STORE_KIND,
  verbs: ["get", "list", "watch", "create", "update"],
  inOwnNamespace: true,
  definition: STORE_DEFINITION,
};

export interface StorePlace {
  /** The installation's id, or a Pepr module's uuid. */
  owner: string;
  capability: string;
  purpose: "store" | "schedule";
}

/** The hash keeps apart names that read the same once they are made fit for Kubernetes. */
export function storeName({ owner, capability, purpose }: Omit<StorePlace, "purpose"> & { purpose: string }): string {
  const hash = createHash("sha256").update(`${owner}\n${capability}`).digest("hex").slice(0, 10);
  return [sanitizeResourceName(owner), sanitizeResourceName(capability), hash, purpose].filter(Boolean).join("-");
}
