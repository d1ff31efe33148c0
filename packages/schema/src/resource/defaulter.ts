import { cloneJson, type KubeObject } from "@pratique/core";
import { cachedBy } from "../cached-by.js";
import { readDefinition } from "../definition/read.js";
import { fillDefaults } from "./normalize.js";

const versionsOf = cachedBy((crd: KubeObject) => readDefinition(crd).definition?.versions ?? []);

/** Gives copies of one version's resources with their defaults. Undefined if that version has no schema. */
export function customResourceDefaulter(
  crd: KubeObject,
  version: string,
): ((object: KubeObject) => KubeObject) | undefined {
  const root = versionsOf(crd).find(({ name }) => name === version)?.root;
  if (!root) return undefined;
  return (object) => {
    const copy = cloneJson(object);
    fillDefaults(copy, root);
    return copy;
  };
}
