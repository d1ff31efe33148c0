import { expect, test } from "vitest";
import { creation, document, engineOf, lint, object, rule } from "./background/background.fixture.js";

const validations = [{ expression: "object.metadata.name in exceptions.allowedValues + exceptions.allowedImages" }];
const spec = { matchConstraints: rule("configmaps"), validations };
const exception = (name, more, labels) =>
  document(
    "PolicyException",
    { policyRefs: [{ kind: "ValidatingPolicy", name: "p" }], ...more },
    { name, namespace: "anywhere", labels },
  );
const when = (expression) => [{ name: "c", expression }];

async function resultOf(exceptions, policy = document("ValidatingPolicy", spec)) {
  const results = [];
  await (
    await engineOf([policy, ...exceptions])
  ).validate(creation(object("ConfigMap", "c", "shop")), { timeoutMs: 30_000, results });
  return results[0].result;
}

test.each([
  ["no conditions", [{}], "skip"],
  ["a condition that holds", [{ matchConditions: when('namespaceObject.metadata.name == "shop"') }], "skip"],
  ["one that does not", [{ matchConditions: when("false") }], "fail"],
  ["one that fails", [{ matchConditions: when("object.nothing == 1") }], "fail"],
  ["a time that is past", [{ expiresAt: "2020-01-01T00:00:00Z" }], "fail"],
  ["another kind", [{ policyRefs: [{ kind: "MutatingPolicy", name: "p" }] }], "fail"],
  ["a star for a name", [{ policyRefs: [{ kind: "ValidatingPolicy", name: "*" }] }], "fail"],
  ["a list that the policy does not accept", [{ allowedValues: ["other"] }], "fail"],
  ["lists that are joined", [{ images: ["c"] }, { images: ["other"] }], "pass"],
  ["a list, beside one with none", [{ allowedValues: ["other"] }, {}], "skip"],
  ["a result to report", [{ reportResult: "pass" }], "pass"],
])("with %s", async (_, specs, want) => {
  expect(await resultOf(specs.map((more, i) => exception(`e${i}`, more)))).toBe(want);
});

test("the highest priority decides what is reported", async () => {
  const urgent = exception("b", { reportResult: "pass" }, { "polex.kyverno.io/priority": "5" });
  expect(await resultOf([exception("a", {}), urgent])).toBe("pass");
});

test("a namespaced policy is named by its own kind, and not by its namespace", async () => {
  const twin = document("NamespacedValidatingPolicy", spec, { namespace: "shop" });
  const naming = (kind, name) => resultOf([exception("e", { policyRefs: [{ kind, name }] })], twin);
  expect([
    await naming(twin.kind, "p"),
    await naming(twin.kind, "shop"),
    await naming("ValidatingPolicy", "p"),
  ]).toEqual(["skip", "fail", "fail"]);
});

test.each([
  [{ policyRefs: [] }, "spec.policyRefs"],
  [{ policyRefs: [{ kind: "Validating", name: "p" }] }, "spec.policyRefs[0].kind"],
  [{ matchCondition: when("false") }, "spec.matchCondition"],
  [{ expiresAt: "tomorrow" }, "spec.expiresAt"],
])("%j is refused", async (more, path) => {
  expect(await lint(exception("e", more))).toMatchObject([{ severity: "error", path }]);
});
