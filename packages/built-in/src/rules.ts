import type { GroupVersionKind, KubeObject, Problem } from "@pratique/core";
import { applyDefaults, builtInShape, findBuiltInFieldProblems, type Shape } from "@pratique/schema";
import { ApiServer, type ApiServerOptions, createState } from "./api-server.js";
import { findDecodingProblems } from "./validation/index.js";

/** What a `Rehearsal` of `@pratique/engine` takes. */
export interface Rules {
  applyDefaults(object: KubeObject): KubeObject;
  /** For what a mutator wrote: the API server refuses a mistyped field, and drops an unknown one. */
  findProblems(object: KubeObject): Problem[];
  /** For a manifest: under `kubectl apply`, an unknown or repeated field is refused too. */
  findManifestProblems(manifest: KubeObject, duplicateFields?: readonly string[]): Problem[];
  shapeOf(kind: GroupVersionKind): Shape | undefined;
  admission: ApiServer;
}

/** All that the API server does by itself, for one run of manifests against one cluster. */
export function builtInRules(options: ApiServerOptions): Rules {
  return {
    applyDefaults,
    findProblems,
    findManifestProblems: options.validation === false ? findProblems : findDecodingProblems,
    shapeOf: builtInShape,
    admission: new ApiServer(createState(options)),
  };
}

function findProblems(object: KubeObject): Problem[] {
  return findBuiltInFieldProblems(object).map(({ reason, path, message }) => ({
    severity: reason === "unknown" ? "warning" : "error",
    path,
    message,
  }));
}
