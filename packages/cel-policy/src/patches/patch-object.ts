import { misnamedInitializers, toJson, type Value } from "@pratique/cel";
import { InputError, isRecord, type Json, type JsonObject, type KubeObject } from "@pratique/core";
import type { PatchType } from "../model.js";
import { checkConfiguration } from "./configuration-checks.js";
import { applyJsonPatch, type Operation } from "./json-patch.js";
import { merge } from "./merge.js";
import { PatchError } from "./patch-error.js";
import type { PatchTarget } from "./target.js";

/** An object with the value of a mutation's expression applied. It is not changed itself. Throws a `PatchError`. */
export function patchObject(object: KubeObject, type: PatchType, value: Value, target: PatchTarget): KubeObject {
  const patch = readPatch(value);
  const patched =
    type === "JSONPatch"
      ? withOperations(object, patch as Operation[], target)
      : withConfiguration(object, patch as JsonObject, target);
  return patched === object ? object : target.withDefaults(patched);
}

function readPatch(value: Value): unknown {
  let patch: Json;
  try {
    patch = toJson(value);
  } catch (error) {
    throw error instanceof InputError ? new PatchError(`the patch cannot be written as JSON: ${error.message}`) : error;
  }
  const misnamed = misnamedInitializers(value);
  if (misnamed.length > 0) throw new PatchError(`type mismatch: ${misnamed.join("\n")}`);
  return patch;
}

function withOperations(object: KubeObject, operations: Operation[], target: PatchTarget): KubeObject {
  const patched = applyJsonPatch(object as JsonObject, operations);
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
  const fault = checkConfiguration(configuration, object, shape);
  if (fault) throw new PatchError(`error applying patch: ${fault}`);
  const merged = merge(object as JsonObject, configuration, shape) as KubeObject;
  const [problem] = target.newProblems(merged);
  if (problem) throw new PatchError(problem.message);
  return merged;
}
