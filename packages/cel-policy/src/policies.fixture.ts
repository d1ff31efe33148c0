import { freezeJson, MemoryCluster, silentLogger, systemClock } from "@pratique/core";
import { compileSet } from "../../engine/src/policy-set.js";
import { objectOf, widgets } from "../../schema/src/crds.fixture.js";
import { celPolicyFormat } from "./index.js";

const document = (version, kind) => (name, spec) => ({
  apiVersion: `admissionregistration.k8s.io/${version}`,
  kind,
  metadata: { name },
  spec,
});

export const rule = (resources, rest = {}) => ({
  apiGroups: ["*"],
  apiVersions: ["*"],
  operations: ["*"],
  resources: [resources].flat(),
  ...rest,
});

export const matching = (...args) => ({ matchConstraints: { resourceRules: [rule(...args)] } });

/** A ValidatingAdmissionPolicy, by default for ConfigMaps, and its binding. A string among `validations` is an expression. */
export function validating(name, { validations = [], ...spec }, binding = {}) {
  const all = validations.map((one) => (typeof one === "string" ? { expression: one } : one));
  return [
    document("v1", "ValidatingAdmissionPolicy")(name, { ...matching("configmaps"), validations: all, ...spec }),
    validatingBinding(name, { policyName: name, ...binding }),
  ];
}

export const validatingBinding = (name, spec) =>
  document("v1", "ValidatingAdmissionPolicyBinding")(name, { validationActions: ["Deny"], ...spec });

/** The same for a MutatingAdmissionPolicy. An expression that starts with `Object` is an apply configuration. */
export function mutating(name, { mutations, ...spec }, binding = {}) {
  const all = mutations.map((expression) => {
    if (typeof expression !== "string") return expression;
    return expression.startsWith("Object")
      ? { patchType: "ApplyConfiguration", applyConfiguration: { expression } }
      : { patchType: "JSONPatch", jsonPatch: { expression } };
  });
  const defaults = { ...matching("configmaps"), reinvocationPolicy: "Never" };
  return [
    document("v1beta1", "MutatingAdmissionPolicy")(name, { ...defaults, mutations: all, ...spec }),
    document("v1beta1", "MutatingAdmissionPolicyBinding")(name, { policyName: name, ...binding }),
  ];
}

export const conditions = (...expressions) => ({
  matchConditions: expressions.map((expression, i) => ({ name: `c${i}`, expression })),
});

export const configMap = (name, data = { a: "1" }, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "default", ...metadata },
  data,
});

/** A CRD with the versions v1 and v2, which share one schema. */
export function widgetDefinition(rest = {}) {
  const strings = { type: "array", items: { type: "string" } };
  const tooth = {
    type: "object",
    required: ["id"],
    properties: { id: { type: "string" }, width: { type: "integer", default: 1 } },
  };
  const properties = {
    size: { type: "integer" },
    ratio: { type: "number" },
    plain: strings,
    tags: { ...strings, "x-kubernetes-list-type": "set" },
    teeth: { type: "array", items: tooth, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"] },
    groups: { type: "object", additionalProperties: strings },
    free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  };
  const definition = widgets(objectOf(properties));
  const [v1] = definition.spec.versions;
  return {
    ...definition,
    spec: { ...definition.spec, versions: [v1, { ...v1, name: "v2", storage: false }], ...rest },
  };
}

export const widget = (name, spec, version = "v1") => ({
  apiVersion: `example.com/${version}`,
  kind: "Widget",
  metadata: { name, namespace: "default" },
  spec,
});

/** The plugins of those documents that are CEL policies, and the notices. */
export function compile(objects, options) {
  const format = celPolicyFormat(options);
  const allDocuments = objects.map((object, i) => ({ source: `policies.yaml:${i + 1}`, object }));
  const notices = [];
  const own = allDocuments.filter(({ object }) => format.accepts(object));
  return { plugins: format.compile(own, { allDocuments, notice: (text) => notices.push(text) }), notices };
}

/** Both phases of admission over the documents. */
export function admitterOf(objects, cluster = new MemoryCluster()) {
  const set = compileSet(compile(objects).plugins, { cluster, log: silentLogger, clock: systemClock });
  const call = { timeoutMs: 30_000 };
  // Frozen here, since these validators vouch that they need not be.
  return {
    mutate: (request) => set.mutate(request, call),
    validate: (request) => set.validate(freezeJson(request), call),
  };
}

export const lint = (object, options) => celPolicyFormat(options).lint({ source: "policy.yaml:1", object });
