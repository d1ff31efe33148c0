import type { Value, Variables, WorkMeter } from "@pratique/cel";
import { isRecord, type JsonObject, type KubeObject } from "@pratique/core";
import type { PatchType } from "../model.js";
import { checkConfiguration } from "./configuration-checks.js";
import { applyJsonPatch, type Operation } from "./json-patch.js";
import { merge } from "./merge.js";
import { PatchError } from "./patch-error.js";
import { readConfiguration, readOperations } from "./patch-values.js";
import type { PatchTarget } from "./target.js";

/** A mutation's expression, evaluated. */
export interface Patch {
  type: PatchType;
  value: Value;
  /** What it could read, to refuse the values that the API server does. Without them, any JSON is taken. */
  inputs?: Variables;
  meter: WorkMeter;
}

/** An object with a patch applied. It is not changed itself. Throws a `PatchError`. */
export function patchObject(
  object: KubeObject,
  { type, value, inputs, meter }: Patch,
  target: PatchTarget,
): KubeObject {
  const patched =
    type === "JSONPatch"
      ? withOperations(object, readOperations(value, inputs && Object.values(inputs), meter), target, meter)
      : withConfiguration(object, readConfiguration(value, inputs && Object.values(inputs), meter), target);
  return patched === object ? object : target.withDefaults(patched);
}

function withOperations(
  object: KubeObject,
  operations: Operation[],
  target: PatchTarget,
  meter: WorkMeter,
): KubeObject {
  const patched = applyJsonPatch(object as JsonObject, operations, meter);
  if (patched === object) return object;
  const undecodable = (reason: string): PatchError => new PatchError(`Internal error occurred: ${reason}`, "fatal");
  if (!isRecord(patched)) throw undecodable("the patched object is not an object");

  const { apiVersion = object.apiVersion, kind = object.kind } = patched;
  if (apiVersion !== object.apiVersion || kind !== object.kind) throw undecodable("a patch may not change the kind");
  const result = { ...patched, apiVersion, kind } as KubeObject;
  const problems = target.newProblems(result).map(({ message }) => message);
  if (problems.length > 0) throw undecodable(`strict decoding error: ${problems.join(", ")}`);
  return result;
}

function withConfiguration(object: KubeObject, given: JsonObject, target: PatchTarget): KubeObject {
  const { apiVersion, kind, ...configuration } = given;
  const shape = target.shape();
  const fault = checkConfiguration(configuration, object, shape, target.replacesAtomics);
  if (fault) throw new PatchError(`error applying patch: ${fault}`);
  const merged = merge(object as JsonObject, configuration, shape) as KubeObject;
  // Only the configuration can bring one, and it is far smaller. The message gives its place in the object.
  const [problem] = target.newProblems(configuration).length > 0 ? target.newProblems(merged) : [];
  if (problem) throw new PatchError(problem.message);
  return merged;
}
