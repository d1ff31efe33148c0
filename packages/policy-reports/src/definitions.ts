import type { GroupVersionKind, JsonObject, KubeObject } from "@pratique/core";
import { SHARED_DEFINITION } from "@pratique/watch-queue";

export const REPORT_KIND: GroupVersionKind = { group: "openreports.io", version: "v1alpha1", kind: "Report" };
export const CLUSTER_REPORT_KIND: GroupVersionKind = { ...REPORT_KIND, kind: "ClusterReport" };

/** Worst first. */
export const RESULTS = ["fail", "error", "warn", "skip", "pass"] as const;

/** With all the fields of the API, also those that only other tools write, since they share the definition. */
export function definitionOf({ group, version, kind }: GroupVersionKind): KubeObject {
  const singular = kind.toLowerCase();
  const isNamespaced = kind === REPORT_KIND.kind;
  const column = (name: string, type: string, jsonPath: string): JsonObject => ({ name, type, jsonPath });
  const additionalPrinterColumns = [
    column("Kind", "string", ".scope.kind"),
    column("Object", "string", ".scope.name"),
    ...RESULTS.map((result) => column(result, "integer", `.summary.${result}`)),
    column("Age", "date", ".metadata.creationTimestamp"),
  ];
  const shortNames = [isNamespaced ? "reps" : "creps"];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${singular}s.${group}`, annotations: { [SHARED_DEFINITION]: "true" } },
    spec: {
      group,
      scope: isNamespaced ? "Namespaced" : "Cluster",
      names: { kind, listKind: `${kind}List`, singular, plural: `${singular}s`, shortNames },
      versions: [
        { name: version, served: true, storage: true, additionalPrinterColumns, schema: { openAPIV3Schema: schema() } },
      ],
    },
  };
}

function schema(): JsonObject {
  const object = (properties: JsonObject, ...required: string[]): JsonObject => ({
    type: "object",
    properties,
    ...(required.length > 0 && { required }),
  });
  const each = (names: readonly string[], type: JsonObject): JsonObject =>
    Object.fromEntries(names.map((name) => [name, type]));
  const listOf = (items: JsonObject): JsonObject => ({ type: "array", items });
  const string = { type: "string" };
  const integer = { type: "integer" };
  const strings = { type: "object", additionalProperties: string };
  const status = { type: "string", enum: [...RESULTS] };

  const reference = object(
    each(["apiVersion", "kind", "namespace", "name", "uid", "resourceVersion", "fieldPath"], string),
  );
  const requirement = object({ key: string, operator: string, values: listOf(string) }, "key", "operator");
  const selector = object({ matchLabels: strings, matchExpressions: listOf(requirement) });
  const result = object(
    {
      ...each(["source", "policy", "rule", "category", "message"], string),
      result: status,
      severity: { type: "string", enum: ["critical", "high", "medium", "low", "info"] },
      scored: { type: "boolean" },
      timestamp: object(each(["seconds", "nanos"], integer), "seconds", "nanos"),
      resources: listOf(reference),
      resourceSelector: selector,
      properties: strings,
    },
    "policy",
  );
  return object({
    source: string,
    scope: reference,
    scopeSelector: selector,
    configuration: object({ limits: object({ maxResults: integer, statusFilter: listOf(status) }) }, "limits"),
    summary: object(each(RESULTS, integer)),
    results: listOf(result),
  });
}
