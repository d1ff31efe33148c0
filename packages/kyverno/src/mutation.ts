import { asValue, type Definitions, failureOf, type Mutation, PatchError, patchObject } from "@pratique/cel-policy";
import { type KubeObject, kindOf } from "@pratique/core";
import { builtInShape, customResourceShape, type Shape } from "@pratique/schema/fields";
import type { Scope } from "./scope.js";
import { ANYTHING } from "./shapes.js";

export interface Mutations {
  mutations: readonly Mutation[];
  /** An apply configuration may then replace atomic lists, maps and structs. */
  useServerSideApply: boolean;
}

/**
 * The object after all mutations, each of which reads the result so far as `object`. No defaults are filled in, and the
 * given object is not changed. Throws a `PatchError`.
 */
export function applyMutations(
  { mutations, useServerSideApply }: Mutations,
  given: KubeObject,
  scope: Scope,
  definitions: Definitions,
): KubeObject {
  const target = {
    shape: () => shapeOf(given, scope, definitions),
    replacesAtomics: useServerSideApply,
    // Kyverno patches plain JSON, and leaves unknown fields to the API server.
    newProblems: () => [],
    withDefaults: (patched: KubeObject) => patched,
  };
  let object = given;
  for (const { type, program } of mutations) {
    scope.set("object", asValue(object));
    const { value, error } = scope.evaluate(program);
    if (error !== undefined) throw new PatchError(failureOf(program, error));
    object = patchObject(object, { type, value, meter: scope.lookups.meter }, target);
  }
  scope.set("object", asValue(object));
  if (scope.policy.namespace !== undefined && object.metadata?.namespace !== given.metadata?.namespace) {
    throw new PatchError("a namespaced policy cannot change metadata.namespace");
  }
  return object;
}

/** With no schema to go by, maps are merged and lists are atomic. */
function shapeOf(object: KubeObject, { lookups }: Scope, definitions: Definitions): Shape {
  const kind = kindOf(object);
  const builtIn = builtInShape(kind);
  if (builtIn) return builtIn;
  const resource = lookups.resourceOf(kind);
  const definition = resource && definitions.find(resource, lookups);
  return (definition && customResourceShape(definition, kind.version)) ?? ANYTHING;
}
