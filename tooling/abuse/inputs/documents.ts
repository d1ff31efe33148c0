import { writeFileSync } from "node:fs";

const apiVersion = "admissionregistration.k8s.io/v1";

const matching = (resources: string[]): object => ({
  resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["CREATE", "UPDATE"], resources }],
});

/** A ValidatingAdmissionPolicy and its binding. */
export function validating(name: string, resources: string[], validations: object[], more = {}): object[] {
  const spec = { matchConstraints: matching(resources), validations, ...more };
  const binding = { policyName: name, validationActions: ["Deny"] };
  return [
    { apiVersion, kind: "ValidatingAdmissionPolicy", metadata: { name }, spec },
    { apiVersion, kind: "ValidatingAdmissionPolicyBinding", metadata: { name }, spec: binding },
  ];
}

/** A MutatingAdmissionPolicy and its binding, which set a label by each kind of patch. */
export function labelling(name: string, resources: string[], value: string): object[] {
  const applied = `Object{metadata: Object.metadata{labels: {'applied': '${value}'}}}`;
  const patched = `[JSONPatch{op: 'add', path: '/metadata/labels/patched', value: '${value}'}]`;
  const mutations = [
    { patchType: "ApplyConfiguration", applyConfiguration: { expression: applied } },
    { patchType: "JSONPatch", jsonPatch: { expression: patched } },
  ];
  const head = { apiVersion: `${apiVersion}beta1`, metadata: { name } };
  const spec = { matchConstraints: matching(resources), reinvocationPolicy: "Never", mutations };
  return [
    { ...head, kind: "MutatingAdmissionPolicy", spec },
    { ...head, kind: "MutatingAdmissionPolicyBinding", spec: { policyName: name } },
  ];
}

/** The CRD of `Widget.example.com`. */
export function widgetDefinition(spec: object): object {
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      names: { kind: "Widget", plural: "widgets" },
      scope: "Namespaced",
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

export function writeList(file: string, items: object[]): string {
  writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  return file;
}
