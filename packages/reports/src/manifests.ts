// An entry point of its own, so that only what writes YAML loads the library.
export { renderManifests } from "./mutated-manifests.js";
export { renderDiff } from "./object-diff.js";
export { toYaml } from "./yaml.js";
