import { expect, test } from "vitest";
import { answer, environment } from "../evaluation.fixture.js";
import { authorizerValues } from "../index.js";

const ask = (source, authorize) =>
  environment.compile(source).evaluate(authorizerValues(authorize, { resource: "pods", name: "web" }));
const BLANK = {
  group: "",
  resource: "",
  subresource: "",
  namespace: "",
  name: "",
  fieldSelector: "",
  labelSelector: "",
};

test.each([
  ["authorizer.path('/healthz')", { path: "/healthz" }],
  [
    "authorizer.requestResource.subresource('log')",
    { resource: { ...BLANK, resource: "pods", name: "web", subresource: "log" } },
  ],
  [
    "authorizer.serviceAccount('ci', 'bot').group('apps').resource('deployments').namespace('shop').labelSelector('a=b')",
    {
      serviceAccount: { namespace: "ci", name: "bot" },
      resource: { ...BLANK, group: "apps", resource: "deployments", namespace: "shop", labelSelector: "a=b" },
    },
  ],
])("%s asks the host", (source, query) => {
  const asked = [];
  const { value } = ask(`${source}.check('get').allowed()`, (question) => ({ allowed: asked.push(question) > 0 }));
  expect({ value, asked }).toEqual({ value: true, asked: [{ ...query, verb: "get" }] });
});

test("a decision carries its reason and error", () => {
  const source = "[authorizer.path('/').check('get')].map(d, [d.reason(), d.error(), string(d.errored())])[0]";
  expect(ask(source, () => ({ allowed: false, reason: "no role", error: "down" })).value).toEqual([
    "no role",
    "down",
    "true",
  ]);
});

test("a third check exceeds the cost limit", () => {
  const checks = (verbs) =>
    ask(`${JSON.stringify(verbs)}.all(v, authorizer.path('/').check(v).allowed())`, () => ({ allowed: true }));
  expect(checks(["get", "put"]).value).toBe(true);
  expect(checks(["get", "put", "post"]).cancelled).toBe(true);
});

test.each(["# || true", "# && false", "[1, 2].exists(i, i == 2 || #)", "[1].map(i, #) == [] || true"])(
  "what the host throws passes through %s",
  (shape) => {
    const pending = new RangeError("ask the cluster");
    const source = shape.replace("#", "authorizer.path('/').check('get').allowed()");
    expect(() =>
      ask(source, () => {
        throw pending;
      }),
    ).toThrow(pending);
  },
);

test.each([
  ["authorizer.path(' ')", "! path must not be empty"],
  ["authorizer.group('').resource('')", "! resource must not be empty"],
  ["authorizer.serviceAccount('A', 'b')", "! Invalid service account namespace"],
  ["authorizer.serviceAccount('a', 'B')", "! Invalid service account name"],
])("%s is an error", (source, error) => {
  expect(answer(source)[0]).toBe(error);
});
