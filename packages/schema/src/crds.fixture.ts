export const objectOf = (properties, rest = {}) => ({ type: "object", properties, ...rest });
export const listOf = (items, rest = {}) => ({ type: "array", items, ...rest });
export const text = (rest = {}) => ({ type: "string", ...rest });
export const rules = (...entries) => ({
  "x-kubernetes-validations": entries.map((entry) => (typeof entry === "string" ? { rule: entry } : entry)),
});

export const ROOT = "spec.validation.openAPIV3Schema";
export const SPEC = `${ROOT}.properties[spec]`;

/** A CRD of one version, whose resources have this `spec`. */
export function widgets(spec, { root = {}, ...version } = {}) {
  const openAPIV3Schema = objectOf({ spec, ...root });
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { plural: "widgets", kind: "Widget" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema }, ...version }],
    },
  };
}
