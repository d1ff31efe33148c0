import { apiVersionOf, isRecord, type Json, type JsonObject } from "@pratique/core";
import { type ApiModel, type OpenApiSchema, referenceOf } from "./openapi.js";
import type { WebhookSpy } from "./webhook-spy.js";

/** What came back for a field, each time that it was sent with its zero value and each time that it was left out. */
export interface Sightings {
  forZero: unknown[];
  forAbsent: unknown[];
}

export const ZERO_VALUES: Record<string, Json | undefined> = { string: "", integer: 0, number: 0, boolean: false };

/** No webhook sees these being created. */
const isUnseen = (id: string): boolean =>
  /\.admissionregistration\.|\.(ComponentStatus|Scale|Eviction|TokenRequest|Pod\w+Options)$/.test(id);

/**
 * OpenAPI does not say which Go fields are pointers, so that `privileged: false` survives decoding while
 * `hostNetwork: false` does not. This finds out, by sending each kind with all its structs present: once with every
 * scalar at zero, and then with none, and with lists left out from each depth on.
 */
export async function probeEncoding(model: ApiModel, spy: WebhookSpy): Promise<Map<OpenApiSchema, Sightings>> {
  const sightings = new Map<OpenApiSchema, Sightings>();
  const resolve = (schema: OpenApiSchema): OpenApiSchema => model.schemas.get(referenceOf(schema) ?? "") ?? schema;

  function sample(
    field: OpenApiSchema,
    withZeros: boolean,
    lists: number,
    ancestors: OpenApiSchema[],
  ): Json | undefined {
    const schema = resolve(field);
    if (ancestors.includes(schema)) return undefined;
    if (schema.items) {
      const item = lists > 0 && sample(schema.items, withZeros, lists - 1, ancestors);
      return isRecord(item) ? [item] : undefined;
    }
    if (!schema.properties) return withZeros ? ZERO_VALUES[field.type ?? ""] : undefined;
    const object: JsonObject = {};
    for (const [name, child] of Object.entries(schema.properties)) {
      const value = sample(child, withZeros, lists, [...ancestors, schema]);
      if (value !== undefined) object[name] = value;
    }
    return object;
  }

  function record(field: OpenApiSchema, sent: unknown, seen: unknown): void {
    const { items, properties = {} } = resolve(field);
    if (items && Array.isArray(sent) && Array.isArray(seen)) record(items, sent[0], seen[0]);
    if (!isRecord(sent) || !isRecord(seen)) return;
    for (const [name, child] of Object.entries(properties)) {
      const found = sightings.get(child) ?? { forZero: [], forAbsent: [] };
      sightings.set(child, found);
      (name in sent ? found.forZero : found.forAbsent).push(seen[name]);
      record(child, sent[name], seen[name]);
    }
  }

  for (const [id, kind] of model.kinds) {
    if (isUnseen(id)) continue;
    for (const lists of [Infinity, 0, 1, 2, 3, 4]) {
      const body = sample({ $ref: id }, lists === Infinity, lists, []) as JsonObject;
      const sent = { ...body, apiVersion: apiVersionOf(kind), kind: kind.kind, metadata: { name: "probe" } };
      record({ $ref: id }, sent, await spy.see(sent));
    }
  }
  return sightings;
}
