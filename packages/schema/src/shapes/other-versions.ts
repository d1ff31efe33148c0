import { getOwn, type GroupVersionKind, isRecord, listOf, recordOf } from "@pratique/core";
import { cachedBy } from "../cached-by.js";
import { ANY, type Field, type ObjectShape, type Shape } from "./shape.js";

/** A built-in shape whose structs also take any other field, as it is: for an object of a newer Kubernetes. */
export const withAnyNewFields: (shape: Shape) => Shape = cachedBy((shape: Shape): Shape => {
  if (shape.type === "list") return { ...shape, items: withAnyNewFields(shape.items) };
  if (shape.type !== "object") return shape;
  const values = shape.values ? withAnyNewFields(shape.values) : ANY;
  return withFields(shape, values, () =>
    [...shape.fields].map(([key, field]) => [key, { ...field, shape: withAnyNewFields(field.shape) }]),
  );
});

/**
 * A built-in kind's shape with just the fields that an API server's OpenAPI v3 document gives it. Those that are new
 * take any value. Undefined if the document does not describe the kind.
 */
export function withFieldsOfServer(shape: Shape, kind: GroupVersionKind, document: unknown): Shape | undefined {
  const schemas = recordOf(recordOf(recordOf(document).components).schemas);
  function resolved(given: unknown): Record<string, unknown> {
    const { $ref: reference } = recordOf(listOf(recordOf(given).allOf)[0] ?? given);
    return recordOf(typeof reference === "string" ? getOwn(schemas, reference.replace(/.*\//, "")) : given);
  }
  function follow(known: Shape, given: unknown): Shape {
    const { items, properties, additionalProperties } = resolved(given);
    if (known.type === "list") return { ...known, items: follow(known.items, items) };
    if (known.type !== "object") return known;
    if (known.values) return { ...known, values: follow(known.values, additionalProperties) };
    if (!isRecord(properties)) return known;
    return withFields(known, undefined, () =>
      Object.entries(properties).map(([key, schema]) => {
        const field = known.fields.get(key);
        return [key, field ? { ...field, shape: follow(field.shape, schema) } : { shape: ANY }];
      }),
    );
  }
  const isKind = (one: unknown): boolean =>
    (["group", "version", "kind"] as const).every((part) => recordOf(one)[part] === kind[part]);
  const root = Object.values(schemas).find((one) =>
    listOf(recordOf(one)["x-kubernetes-group-version-kind"]).some(isKind),
  );
  return root === undefined ? undefined : follow(shape, root);
}

/** The fields are made when they are first used, since a struct can hold itself. */
function withFields(
  { name, atomic }: ObjectShape,
  values: Shape | undefined,
  make: () => [string, Field][],
): ObjectShape {
  let fields: Map<string, Field> | undefined;
  return {
    type: "object",
    name,
    atomic,
    values,
    get fields() {
      return (fields ??= new Map(make()));
    },
  };
}
