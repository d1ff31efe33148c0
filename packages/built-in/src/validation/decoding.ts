import { builtInResources, kindOf, type KubeObject, type Problem } from "@pratique/core";
import { builtInShape, type FieldProblem, findFieldProblems, type Shape, shapeAt } from "@pratique/schema/fields";
import { whyUnserved } from "./api-versions.js";

const METADATA_CARRIER = { group: "", version: "v1", kind: "ConfigMap" };

const error = (path: string, message: string): Problem => ({ severity: "error", path, message });

/** Strict field validation refuses it. kubectl would hide the mistake, by sending only the last value. */
const repeated = (path: string): Problem => error(path, "is set more than once: remove all but one");

function toProblem({ reason, severity, path, message }: FieldProblem): Problem {
  return { severity, path, message: reason === "unknown" ? message : message.slice(path.length + 1) };
}

/** Of a kind that is not built in, only the metadata is known. */
export function findFieldErrors(
  object: KubeObject,
  shape: Shape | undefined = builtInShape(kindOf(object)),
): Problem[] {
  if (shape) return findFieldProblems(object, shape).map(toProblem);
  const metadata = shapeAt(builtInShape(METADATA_CARRIER) as Shape, "metadata") as Shape;
  return findFieldProblems(object.metadata, metadata, "metadata").map(toProblem);
}

/**
 * What `kubectl apply` is refused for before admission starts: a kind that is not served, and unknown, mistyped and
 * repeated fields. Give it the manifest as it was written, since `applyDefaults` drops unknown fields. `onServer` is
 * what another version of Kubernetes has for the kind.
 */
export function findDecodingProblems(
  manifest: KubeObject,
  repeatedFields: readonly string[] = [],
  onServer: { shape?: Shape; isServed?: boolean } = {},
): Problem[] {
  const kind = kindOf(manifest);
  const unserved = onServer.isServed || builtInShape(kind) ? undefined : whyUnserved(kind);
  if (unserved) {
    return [error(builtInResources.some((known) => known.kind === kind.kind) ? "apiVersion" : "kind", unserved)];
  }
  const repeats = repeatedFields.map(repeated);
  return [...repeats, ...findFieldErrors(manifest, onServer.shape)];
}
