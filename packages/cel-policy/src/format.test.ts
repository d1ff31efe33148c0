import { expect, test } from "vitest";
import { compile, lint, matching, validating } from "./policies.fixture.js";

const [policy, binding] = validating("p", { validations: ["true"] });
const withSpec = (spec) => ({ ...policy, spec: { ...policy.spec, ...spec } });
const checking = (expression) => withSpec({ validations: [{ expression }] });
const problemsOf = (object, options) =>
  lint(object, options).map(({ severity, path, message }) => `${severity} ${path}: ${message}`);

test("an expression that does not compile stops the load, with its file, field and position", () => {
  expect(() => compile([binding, checking("true &&\n  objct.a")])).toThrow(
    /^policies.yaml:2: ValidatingAdmissionPolicy p: spec.validations\[0].expression: .*<input>:2:3: undeclared reference to 'objct'.*\n \| {3}objct.a\n \| \.\.\^/,
  );
});

test.each([
  [
    "a mistyped field",
    withSpec({ failurePolcy: "Ignore" }),
    'error spec.failurePolcy: unknown field "spec.failurePolcy"; did you mean "failurePolicy"?',
  ],
  [
    "a field of the wrong type",
    withSpec({ validations: [{ expression: true }] }),
    "must be a string; put it in quotes",
  ],
  ["a spec that is a list", { ...policy, spec: [] }, "spec must be an object, not a list"],
  ["an empty item", withSpec({ validations: [null] }), "spec.validations[0].expression: Required value"],
  ["a result of type dyn", checking("object.spec.flag"), "must evaluate to bool but got dyn"],
  [
    "an unknown version",
    { ...policy, apiVersion: "admissionregistration.k8s.io/v2" },
    "error apiVersion: Unsupported value",
  ],
  [
    "a version that is no longer served",
    { ...policy, apiVersion: "admissionregistration.k8s.io/v1beta1" },
    "warning apiVersion",
  ],
])("lint finds %s", (_, object, want) => expect(problemsOf(object)).toEqual([expect.stringContaining(want)]));

test("a null is an absent field, or an empty item", () => {
  expect(lint(withSpec({ paramKind: null, variables: null, ...matching("pods", { apiGroups: [null] }) }))).toEqual([]);
});

test.each(["(".repeat(5000), `'${"a".repeat(200_000)}' == ''`])(
  "an expression past the limits is refused briefly: %#",
  (source) => {
    const [{ message }] = lint(checking(source));
    expect(message).toMatch(/^Invalid value: compilation failed: .*(limit|size)/);
  },
);

test("a new expression gets the libraries of the version before", () => {
  const sorting = checking("[2, 1].sort() == [1, 2]");
  expect(problemsOf(sorting)).toEqual([expect.stringContaining("undeclared reference to 'sort'")]);
  expect(lint(sorting, { kubernetesVersion: "1.35" })).toEqual([]);
});

test("a policy or a binding alone does nothing, and the user is told", () => {
  expect([compile([policy]), compile([binding])]).toEqual([
    { plugins: [], notices: ["policies.yaml:1: ValidatingAdmissionPolicy p does nothing: it has no binding"] },
    {
      plugins: [],
      notices: ["policies.yaml:1: ValidatingAdmissionPolicyBinding p does nothing: its policy p is not given"],
    },
  ]);
});

test("a name cannot be used twice", () => {
  expect(() => compile([policy, binding, policy])).toThrow(
    "policies.yaml:3: ValidatingAdmissionPolicy p: the name is taken already in policies.yaml:1",
  );
});
