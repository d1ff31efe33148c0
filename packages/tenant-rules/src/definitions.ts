import type { GroupVersionKind, JsonObject, KubeObject } from "@pratique/core";
import { LEDGER_KIND, TENANT_KIND, TENANT_OWNER_KIND } from "./names.js";
import { ledgerSpec } from "./schema/ledger.js";
import { tenantOwnerSpec } from "./schema/tenant-owner.js";
import { tenantSpec, tenantStatus } from "./schema/tenant.js";

const AGE = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };

function definition({ group, version, kind }: GroupVersionKind, scope: string, served: JsonObject): KubeObject {
  const singular = kind.toLowerCase();
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${singular}s.${group}` },
    spec: {
      group,
      scope,
      names: { kind, listKind: `${kind}List`, singular, plural: `${singular}s` },
      versions: [{ name: version, served: true, storage: true, ...served }],
    },
  };
}

function schemaOf(description: string, properties: JsonObject): JsonObject {
  return { openAPIV3Schema: { type: "object", description, properties } };
}

export const TENANT_DEFINITION = definition(TENANT_KIND, "Cluster", {
  schema: schemaOf("A team's share of the cluster: the namespaces whose label pratique.dev/tenant names it.", {
    spec: tenantSpec.openApi,
    status: tenantStatus.openApi,
  }),
  subresources: { status: {} },
  additionalPrinterColumns: [
    { name: "Namespaces", type: "integer", jsonPath: ".status.size" },
    { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
    { name: "Namespace-limit", type: "integer", priority: 1, jsonPath: ".spec.namespaceOptions.quota" },
    { name: "Cordoned", type: "boolean", priority: 1, jsonPath: ".spec.cordoned" },
    { name: "Message", type: "string", priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message' },
    AGE,
  ],
});

export const TENANT_OWNER_DEFINITION = definition(TENANT_OWNER_KIND, "Cluster", {
  schema: schemaOf("An owner of the Tenant that its label pratique.dev/tenant names, and of those that select it.", {
    spec: tenantOwnerSpec.openApi,
  }),
  additionalPrinterColumns: [
    { name: "Kind", type: "string", jsonPath: ".spec.kind" },
    { name: "Subject", type: "string", jsonPath: ".spec.name" },
    AGE,
  ],
});

export const LEDGER_DEFINITION = definition(LEDGER_KIND, "Namespaced", {
  schema: schemaOf("State that Pratique's replicas share by compare-and-swap. Do not edit it.", {
    spec: ledgerSpec.openApi,
  }),
  additionalPrinterColumns: [
    { name: "Tenant", type: "string", jsonPath: ".spec.quota.tenant" },
    { name: "Quota", type: "string", jsonPath: ".spec.quota.name" },
    { name: "Host", type: "string", jsonPath: ".spec.host.name" },
    { name: "Managed-in", type: "string", jsonPath: ".spec.managed.namespace" },
    AGE,
  ],
});
