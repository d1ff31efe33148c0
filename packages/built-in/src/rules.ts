import { type GroupVersionKind, kindOf, type KubeObject, type Problem } from "@pratique/core";
import {
  applyDefaultsWith,
  applyDefaultsKeepingNewFields,
  builtInShape,
  findFieldProblems,
  type Shape,
} from "@pratique/schema/fields";
import { ApiServer, type ApiServerOptions, createState } from "./api-server.js";
import { ServerKinds } from "./server-kinds.js";

/** What a `Rehearsal` of `@pratique/engine` takes. */
export interface Rules {
  /** Asks a real server about a kind, if there is one. Call it before a manifest of that kind is judged. */
  learn(kind: GroupVersionKind): Promise<void>;
  applyDefaults(object: KubeObject): KubeObject;
  /** For what a mutator wrote: the API server refuses a mistyped field, and drops an unknown one. */
  findProblems(object: KubeObject): Problem[];
  /** For a manifest: under `kubectl apply`, an unknown or repeated field is refused too. */
  findManifestProblems(manifest: KubeObject, duplicateFields?: readonly string[]): Problem[];
  shapeOf(kind: GroupVersionKind): Shape | undefined;
  admission: ApiServer;
  /** For the object of an AdmissionReview, in which a field that our tables lack is a newer server's, and stays. */
  forReviews: Pick<Rules, "applyDefaults" | "findProblems" | "admission">;
}

/** All that the API server does by itself, for one run of manifests against one cluster. */
export function builtInRules(options: ApiServerOptions): Rules {
  const kinds = new ServerKinds(options);
  const admission = new ApiServer(createState(options));
  function findProblems(object: KubeObject): Problem[] {
    const shape = kinds.shapeOf(kindOf(object));
    return (shape ? findFieldProblems(object, shape) : []).map(({ reason, path, message }) => ({
      severity: reason === "unknown" ? "warning" : "error",
      path,
      message,
    }));
  }
  return {
    learn: (kind) => kinds.learn(kind),
    applyDefaults: (object) => applyDefaultsWith(object, (kind) => kinds.shapeOf(kind)),
    findProblems,
    findManifestProblems: options.validation === false ? findProblems : kinds.findManifestProblems.bind(kinds),
    shapeOf: builtInShape,
    admission,
    forReviews: {
      applyDefaults: applyDefaultsKeepingNewFields,
      findProblems: (object) => findProblems(object).filter(({ severity }) => severity === "error"),
      admission,
    },
  };
}
