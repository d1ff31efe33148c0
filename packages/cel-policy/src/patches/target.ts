import { apiVersionOf, jsonEqual, type KubeObject, releasesAfterBuiltIn } from "@pratique/core";
import {
  applyDefaultsWith,
  builtInShape,
  customResourceDefaulter,
  customResourceShape,
  type FieldProblem,
  findFieldProblems,
  type Shape,
  withAnyNewFields,
} from "@pratique/schema/fields";
import type { Definitions } from "../admission/definitions.js";
import type { Lookups } from "../admission/lookups.js";
import type { View } from "../admission/versions.js";
import { PatchError } from "./patch-error.js";

/** What is known of the kind that is being patched. */
export interface PatchTarget {
  /** Throws a `PatchError` if it is not known. */
  shape(): Shape;
  /** What keeps a patched object from being decoded, and did not keep the original. */
  newProblems(patched: KubeObject): FieldProblem[];
  /** An apply configuration may replace an atomic list, map or struct, as server-side apply does. */
  replacesAtomics?: boolean;
  /** As the next mutation sees it. */
  withDefaults(patched: KubeObject): KubeObject;
}

export function targetFor(original: KubeObject, view: View, definitions: Definitions, lookups: Lookups): PatchTarget {
  const { kind, resource } = view;
  const builtIn = builtInShape(kind);
  // Only a newer server can tell a new field from a misspelt one.
  const isNewer = releasesAfterBuiltIn(definitions.kubernetesVersion) > 0;
  if (builtIn) return builtInTarget(original, isNewer ? withAnyNewFields(builtIn) : builtIn);

  const definition = definitions.find(resource, lookups);
  return {
    shape() {
      const shape = definition && customResourceShape(definition, kind.version);
      if (shape) return shape;
      const what = `${kind.kind} (${apiVersionOf(kind)})`;
      throw new PatchError(`cannot merge into a ${what} without its CustomResourceDefinition`, "unsupported");
    },
    // The CRD's own pruning and validation see to these.
    newProblems: () => [],
    withDefaults: (definition && customResourceDefaulter(definition, kind.version)) ?? ((patched) => patched),
  };
}

/**
 * An object may come from a newer cluster, with fields that are unknown here, or from a review written by hand, with no
 * defaults. Neither is the policy's doing, so it is not blamed for them and its patch does not touch them.
 */
function builtInTarget(original: KubeObject, shape: Shape): PatchTarget {
  const fieldOf = ({ path }: FieldProblem): string => path.replace(/\[\d+]/g, "[]");
  const applyDefaults = (object: KubeObject): KubeObject => applyDefaultsWith(object, () => shape);
  let isDefaulted: boolean | undefined;
  return {
    shape: () => shape,
    newProblems(patched) {
      const problems = findFieldProblems(patched, shape);
      const old = new Set(problems.length > 0 ? findFieldProblems(original, shape).map(fieldOf) : []);
      return problems.filter((problem) => !old.has(fieldOf(problem)));
    },
    withDefaults(patched) {
      isDefaulted ??= jsonEqual(applyDefaults(original), original);
      return isDefaulted ? applyDefaults(patched) : patched;
    },
  };
}
