import { EXCEPTION_ACTIONS, type GroupVersionKind, type JsonObject, type KubeObject } from "@pratique/core";

export const EXCEPTION_KIND: GroupVersionKind = { group: "pratique.dev", version: "v1alpha1", kind: "PolicyException" };
export const EXCEPTION_RESOURCE = "policyexceptions";

const text = (description?: string): JsonObject => ({ type: "string", ...(description && { description }) });
const listOf = (items: JsonObject): JsonObject => ({ type: "array", items });

/** If the API server dropped a misspelt field, such as a selector, the exception would excuse more than was meant. */
function struct(properties: JsonObject, required?: string[]): JsonObject {
  return { type: "object", "x-kubernetes-preserve-unknown-fields": true, properties, ...(required && { required }) };
}

function specSchema(): JsonObject {
  const texts = listOf(text());
  const selector = struct({
    matchLabels: { type: "object", additionalProperties: text() },
    matchExpressions: listOf(struct({ key: text(), operator: text(), values: texts }, ["key", "operator"])),
  });
  const lists = { apiGroups: texts, apiVersions: texts, resources: texts, operations: texts };
  const rules = listOf(struct({ ...lists, resourceNames: texts, scope: text() }, Object.keys(lists)));
  const properties = {
    policies: {
      ...texts,
      minItems: 1,
      description: "Ids, or names as findings print them. * is any run of characters.",
    },
    match: {
      ...struct({
        resourceRules: rules,
        excludeResourceRules: rules,
        namespaceSelector: selector,
        objectSelector: selector,
        matchPolicy: { ...text(), enum: ["Equivalent", "Exact"] },
      }),
      description: "Kubernetes' MatchResources. With no resourceRules, every resource.",
    },
    matchConditions: {
      ...listOf(struct({ name: text(), expression: text() }, ["name", "expression"])),
      description: "CEL, as in an admission policy. All must be true.",
    },
    action: {
      ...text("Skip does not run the policy. Warn and Audit run it, and only report its denials and changes."),
      enum: [...EXCEPTION_ACTIONS],
      default: "Skip",
    },
    existingViolations: {
      type: "boolean",
      description: "Apply only on UPDATE, and only to a finding that the stored object has too.",
    },
    reason: { ...text("Why the exception is needed."), minLength: 1 },
    expiresAt: { ...text("From this time on, the exception does not apply."), format: "date-time" },
  };
  return struct(properties, ["policies", "reason"]);
}

/** The CustomResourceDefinition of PolicyException. */
export function exceptionDefinition(): KubeObject {
  const { group, version, kind } = EXCEPTION_KIND;
  const column = (name: string, jsonPath: string, more?: JsonObject): JsonObject => ({
    name,
    type: "string",
    jsonPath,
    ...more,
  });
  const served = {
    name: version,
    served: true,
    storage: true,
    schema: {
      openAPIV3Schema: {
        type: "object",
        description: "Lets some requests past some of Pratique's policies.",
        required: ["spec"],
        properties: { spec: specSchema() },
      },
    },
    additionalPrinterColumns: [
      column("Action", ".spec.action"),
      column("Policies", ".spec.policies"),
      column("Expires", ".spec.expiresAt"),
      column("Reason", ".spec.reason", { priority: 1 }),
      column("Age", ".metadata.creationTimestamp", { type: "date" }),
    ],
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${EXCEPTION_RESOURCE}.${group}` },
    spec: {
      group,
      scope: "Cluster",
      names: { kind, listKind: `${kind}List`, singular: kind.toLowerCase(), plural: EXCEPTION_RESOURCE },
      versions: [served],
    },
  };
}
