import { builtInResources, kindOf, type KubeObject, type Problem } from "@pratique/core";
import { builtInShape, type FieldProblem, findFieldProblems, type Shape, shapeAt } from "@pratique/schema";
import { whyUnserved } from "./api-versions.js";

const METADATA_CARRIER = { group: "", version: "v1", kind: "ConfigMap" };

const error = (path: string, message: string): Problem => ({ severity: "error", path, message });

/** kubectl keeps the last value before it sends anything, so the API server never sees the others. */
const repeated = (path: string): Problem => ({
  severity: "warning",
  path,
  message: "is set more than once, and kubectl keeps only the last value: remove the others",
});

function toProblem({ reason, path, message }: FieldProblem): Problem {
  return error(path, reason === "unknown" ? message : message.slice(path.length + 1));
}

/** Of a kind that is not built in, only the metadata is known. */
export function findFieldErrors(object: KubeObject): Problem[] {
  const shape = builtInShape(kindOf(object));
  if (shape) return findFieldProblems(object, shape).map(toProblem);
  const metadata = shapeAt(builtInShape(METADATA_CARRIER) as Shape, "metadata") as Shape;
  return findFieldProblems(object.metadata, metadata, "metadata").map(toProblem);
}

/**
 * What `kubectl apply` is refused for before admission starts: a kind that is not served, and unknown and mistyped
 * fields. A repeated field is a warning. Give it the manifest as it was written, since `applyDefaults` drops unknown fields.
 */
export function findDecodingProblems(manifest: KubeObject, repeatedFields: readonly string[] = []): Problem[] {
  const kind = kindOf(manifest);
  const unserved = builtInShape(kind) ? undefined : whyUnserved(kind);
  if (unserved) {
    return [error(builtInResources.some((known) => known.kind === kind.kind) ? "apiVersion" : "kind", unserved)];
  }
  const repeats = repeatedFields.map(repeated);
  return [...repeats, ...findFieldErrors(manifest)];
}
