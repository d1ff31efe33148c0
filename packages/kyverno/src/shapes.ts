import { builtInShape, type Field, type ObjectShape, type Shape, shapeAt } from "@pratique/schema/fields";

export const TEXT: Shape = { type: "string" };
export const FLAG: Shape = { type: "boolean" };
export const INTEGER: Shape = { type: "integer" };
export const ANYTHING: Shape = { type: "any", atomic: false };

export const list = (items: Shape): Shape => ({ type: "list", items, listType: "atomic", keys: [] });

export function struct(fields: Record<string, Shape>, inherited: Iterable<[string, Field]> = []): ObjectShape {
  const own = Object.entries(fields).map(([name, shape]): [string, Field] => [name, { shape }]);
  return { type: "object", atomic: false, fields: new Map([...inherited, ...own]) };
}

/** `{enabled: true}`. */
export const toggle = (): Shape => struct({ enabled: FLAG });

export interface Toggle {
  enabled?: boolean;
}

const GROUP = "admissionregistration.k8s.io";
const validating = (): ObjectShape =>
  builtInShape({ group: GROUP, version: "v1", kind: "ValidatingAdmissionPolicy" }) as ObjectShape;

/** A field of `spec` that Kyverno has taken from Kubernetes' own policies, such as `matchConditions`. */
export function nativeField(name: string): Shape {
  const kind =
    name === "mutations"
      ? builtInShape({ group: GROUP, version: "v1beta1", kind: "MutatingAdmissionPolicy" })
      : validating();
  return shapeAt(shapeAt(kind as Shape, "spec") as Shape, name) as Shape;
}

export function nativeFields(...names: string[]): Record<string, Shape> {
  return Object.fromEntries(names.map((name) => [name, nativeField(name)]));
}

/** Those of every kind that is called on admission. `evaluation` holds the kind's own settings. */
export function admissionFields(evaluation: Record<string, Shape> = {}): Record<string, Shape> {
  return {
    ...nativeFields("matchConstraints", "matchConditions", "variables"),
    evaluation: struct({ mode: TEXT, admission: toggle(), background: toggle(), ...evaluation }),
    webhookConfiguration: struct({ timeoutSeconds: INTEGER }),
  };
}

export function documentShape(fields: Record<string, Shape>): ObjectShape {
  return struct({ spec: struct(fields), status: ANYTHING }, validating().fields);
}
