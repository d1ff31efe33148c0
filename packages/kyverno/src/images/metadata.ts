import { DYN, ErrorValue, func, STRING, type ValueOrError } from "@pratique/cel";
import { asValue } from "@pratique/cel-policy";
import { type AdmissionRequest, type GroupVersionKind, MemoryCluster, recordOf } from "@pratique/core";
import type { FunctionLibrary } from "../environment.js";
import { runningScope } from "../scope.js";
import { evaluationOf } from "./evaluation.js";
import { ImageLookups, ImageOutage, wait } from "./image-lookups.js";
import { RegistryAccess, sharedVerifier } from "./registry-access.js";

/** A test's stand-in for a registry: its name is the image, and its `data` the answer. */
const IMAGE_DATA: GroupVersionKind = { group: "cli.kyverno.io", version: "v1alpha1", kind: "ImageData" };

/** By request, and then by the namespace that the asking policies are confined to. */
const lookupsByRequest = new WeakMap<AdmissionRequest, Map<string | undefined, ImageLookups>>();

function getMetadata(image: string): ValueOrError {
  const scope = runningScope();
  const { request, context } = scope.subject;
  const given = context.cluster instanceof MemoryCluster ? context.cluster.get(IMAGE_DATA, image) : undefined;
  if (given) return asValue(recordOf(given.data));
  const evaluation = evaluationOf(scope);
  if (evaluation) return evaluation.metadata(scope, image);

  const { policy } = scope;
  const byNamespace = lookupsByRequest.get(request) ?? new Map<string | undefined, ImageLookups>();
  const lookups =
    byNamespace.get(policy.namespace) ?? new ImageLookups(new RegistryAccess(policy.namespace), context.cluster);
  lookupsByRequest.set(request, byNamespace.set(policy.namespace, lookups));
  try {
    const found = wait(scope, lookups.metadata(image));
    return found instanceof ErrorValue ? found : asValue(found);
  } catch (error) {
    // What is thrown follows `failurePolicy`, and an error of CEL's follows `validationActions`.
    if (!(error instanceof ImageOutage) || recordOf(policy).ignoresFailures === true) throw error;
    return new ErrorValue(error.message);
  }
}

export function imageMetadataLibrary(): FunctionLibrary {
  sharedVerifier();
  return {
    overloads: ["image.GetMetadata", "image.getMetadata"].map((name) => func(name, [STRING], DYN, getMetadata)),
  };
}
