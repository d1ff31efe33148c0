import type { ApiResource, GroupVersionKind, Json } from "@pratique/core";
import type { ControlPlane } from "../control-plane/index.js";

/** The parts of an OpenAPI schema that the built-in kinds use. */
export interface OpenApiSchema {
  $ref?: string;
  allOf?: OpenApiSchema[];
  type?: string;
  format?: string;
  enum?: string[];
  default?: Json;
  required?: string[];
  properties?: Record<string, OpenApiSchema>;
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema;
  "x-kubernetes-group-version-kind"?: GroupVersionKind[];
  "x-kubernetes-list-type"?: string;
  "x-kubernetes-list-map-keys"?: string[];
  "x-kubernetes-map-type"?: string;
  "x-kubernetes-patch-strategy"?: string;
  "x-kubernetes-patch-merge-key"?: string;
}

/** The server's types. An id is a Go type's path: `io.k8s.api.core.v1.Pod`. */
export interface ApiModel {
  schemas: Map<string, OpenApiSchema>;
  /** The types that a request can carry, each group's preferred version first. */
  kinds: Map<string, GroupVersionKind>;
}

const SUBRESOURCE_KINDS = ["Scale", "Eviction", "TokenRequest"];

const text = { type: "string" };
const flag = { type: "boolean" };
const streams = { stdin: flag, stdout: flag, stderr: flag, tty: flag, container: text };

/** OpenAPI shows these only as query parameters, and without their lists. */
const CONNECT_OPTIONS: Record<string, Record<string, OpenApiSchema>> = {
  PodAttachOptions: streams,
  PodExecOptions: { ...streams, command: { type: "array", items: text } },
  PodPortForwardOptions: { ports: { type: "array", items: { type: "integer", format: "int32" } } },
};

export const lastPart = (id: string): string => id.slice(id.lastIndexOf(".") + 1);

export function referenceOf(schema: OpenApiSchema): string | undefined {
  return (schema.allOf?.[0] ?? schema).$ref?.replace("#/components/schemas/", "");
}

export async function readApiModel(plane: ControlPlane, resources: ApiResource[]): Promise<ApiModel> {
  const all = new Map<string, OpenApiSchema>();
  for (const path of new Set(resources.map(({ group, version }) => (group ? `apis/${group}/` : "api/") + version))) {
    const { body } = await plane.request("GET", `/openapi/v3/${path}`);
    const document = (typeof body === "string" ? JSON.parse(body) : body) as {
      components: { schemas: Record<string, OpenApiSchema> };
    };
    for (const [id, schema] of Object.entries(document.components.schemas)) all.set(id, schema);
  }
  for (const [kind, properties] of Object.entries(CONNECT_OPTIONS)) {
    all.set(`io.k8s.api.core.v1.${kind}`, {
      type: "object",
      properties: { apiVersion: text, kind: text, ...properties },
      "x-kubernetes-group-version-kind": [{ group: "", version: "v1", kind }],
    });
  }

  const declared = [...all].flatMap(([id, schema]) =>
    (schema["x-kubernetes-group-version-kind"] ?? []).map(
      ({ group, version, kind }) => [id, { group, version, kind }] as const,
    ),
  );
  const kinds = new Map([
    ...resources.flatMap(({ group, version, kind }) =>
      declared.filter(([, other]) => other.group === group && other.version === version && other.kind === kind),
    ),
    ...declared.filter(([, { kind }]) => SUBRESOURCE_KINDS.includes(kind) || kind in CONNECT_OPTIONS),
  ]);
  return { kinds, schemas: reachableFrom(kinds.keys(), all) };
}

function reachableFrom(roots: Iterable<string>, all: Map<string, OpenApiSchema>): Map<string, OpenApiSchema> {
  const ids = new Set(roots);
  const visit = (schema: OpenApiSchema | undefined): void => {
    if (!schema) return;
    const id = referenceOf(schema);
    if (id) ids.add(id);
    [schema.items, schema.additionalProperties, ...Object.values(schema.properties ?? {})].forEach(visit);
  };
  // A set's iterator also yields what is added on the way.
  for (const id of ids) visit(all.get(id));
  return new Map([...all].filter(([id]) => ids.has(id)).sort(([left], [right]) => (left < right ? -1 : 1)));
}
