import { guessPlural } from "@pratique/core";
import { applyDefaults } from "@pratique/schema";
import {
  conditions,
  configMap,
  matching,
  mutating,
  rule,
  validating,
  widget,
} from "../../../packages/cel-policy/src/policies.fixture.js";

const set = (key, value) => `[JSONPatch{op: 'add', path: '/data/${key}', value: ${value}}]`;
const exclaim = set("a", "object.data.a + '!'");
const selecting = (labels) => ({ matchResources: { objectSelector: { matchLabels: labels } } });

/** `build` gets makers of policies that match this object alone, by a rule for `version`. */
function scenario(object, build, version = "*") {
  const { name } = object.metadata;
  const constraints = matching(guessPlural(object.kind), { resourceNames: [name], apiVersions: [version] });
  let count = 0;
  const mutate = (mutations, spec, binding) =>
    mutating(`${name}-${count++}`, { ...constraints, mutations, ...spec }, binding);
  const validate = (spec, binding) => validating(`${name}-${count++}`, { ...constraints, ...spec }, binding);
  const show = (...expressions) => {
    const validations = expressions.map((shown, i) => ({
      expression: "false",
      messageExpression: `'${i}: %s'.format([dyn(${shown})])`,
    }));
    return validate({ validations }, { validationActions: ["Warn"] });
  };
  return { object, policies: build({ mutate, validate, show }).flat() };
}

const autoscaler = (name, version, spec) =>
  applyDefaults({
    apiVersion: `autoscaling/${version}`,
    kind: "HorizontalPodAutoscaler",
    metadata: { name, namespace: "default" },
    spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, ...spec },
  });
const utilization = (name) => ({
  type: "Resource",
  resource: { name, target: { type: "Utilization", averageUtilization: 60 } },
});
const autoscalerParts = [
  "object.apiVersion",
  "object.spec",
  "object.metadata.name",
  "request.kind",
  "request.requestKind",
];
const event = applyDefaults({
  apiVersion: "v1",
  kind: "Event",
  metadata: { name: "event", namespace: "default" },
  involvedObject: { kind: "Pod", name: "web", namespace: "default" },
  message: "Pulled",
  count: 2,
});
const costly = "[1,2,3,4,5,6,7,8,9,10].all(i, authorizer.path('/').check('get').allowed())";

/** Objects, each with policies whose outcome the generators would not reach. */
export const SCENARIOS = [
  scenario(configMap("label-added"), ({ mutate }) => [
    mutate(["Object{metadata: Object.metadata{labels: {'x': 'y'}}}"]),
    mutate([exclaim], { reinvocationPolicy: "IfNeeded" }, selecting({ x: "y" })),
  ]),
  scenario(configMap("label-removed", { a: "1" }, { labels: { x: "y", z: "z" } }), ({ mutate }) => [
    mutate(["[JSONPatch{op: 'remove', path: '/metadata/labels/x'}]"]),
    mutate([exclaim], { reinvocationPolicy: "IfNeeded" }, selecting({ x: "y" })),
  ]),
  scenario(configMap("condition-again", { a: "1", b: "2" }), ({ mutate }) => [
    mutate(["[JSONPatch{op: 'remove', path: '/data/a'}]"], conditions("object.data.a == '1'")),
  ]),
  scenario(configMap("ignored-step"), ({ mutate }) => [
    mutate([set("b", "object.data.gone"), exclaim], { failurePolicy: "Ignore", reinvocationPolicy: "IfNeeded" }),
  ]),
  scenario(
    widget("converted", { size: 1 }, "v2"),
    ({ mutate, show }) => [
      mutate(
        ["Object{spec: Object.spec{size: object.apiVersion.endsWith('v1') ? 10 : 20}}"],
        conditions("request.resource.version == 'v2' && request.kind.version == 'v1'"),
      ),
      show("object.apiVersion", "request.resource", "request.requestResource"),
    ],
    "v1",
  ),
  scenario(widget("defaulted", {}), ({ mutate }) => [
    mutate([
      "Object{spec: Object.spec{teeth: [Object.spec.teeth{id: 'a'}]}}",
      "Object{spec: Object.spec{size: object.spec.teeth[0].width}}",
    ]),
  ]),
  scenario(
    autoscaler("to-v1", "v2", { metrics: [utilization("memory"), utilization("cpu")] }),
    ({ show }) => [show(...autoscalerParts)],
    "v1",
  ),
  scenario(
    autoscaler("to-v2", "v1", { targetCPUUtilizationPercentage: 50 }),
    ({ show }) => [show(...autoscalerParts, "object.status")],
    "v2",
  ),
  scenario(autoscaler("no-target", "v1", {}), ({ show }) => [show("object.spec")], "v2"),
  {
    object: event,
    policies: validating("event", {
      ...matching("events", { apiGroups: ["events.k8s.io"] }),
      validations: [
        {
          expression: "false",
          messageExpression:
            "'%s'.format([[object.note, object.regarding, object.deprecatedCount, object.transformMap(k, v, 1)]])",
        },
      ],
    }),
  },
  scenario(configMap("two-errors"), ({ validate }) => [
    validate({ ...conditions("object.x == 1", "object.y == 1", "true"), validations: ["true"] }),
  ]),
  scenario(configMap("budget"), ({ validate }) => [validate({ validations: Array(10).fill(costly) })]),
  scenario(configMap("condition-budget"), ({ validate }) => [
    validate({ ...conditions("false", costly, costly, costly), validations: ["true"] }),
  ]),
  scenario(configMap("unbound-authorizer"), ({ validate }) => [
    validate({
      variables: [{ name: "may", expression: "authorizer.path('/').check('get').allowed()" }],
      validations: [{ expression: "!variables.may", messageExpression: "string(variables.may)", message: "fallback" }],
    }),
  ]),
  scenario(configMap("request"), ({ show }) => [
    show(
      "dyn(request).transformMap(k, v, 1)",
      "request.userInfo",
      "dyn(namespaceObject).transformMap(k, v, 1)",
      "namespaceObject.spec",
    ),
  ]),
];

const badRules = [
  {},
  {
    apiGroups: ["*", "a"],
    apiVersions: ["*", ""],
    operations: ["*", "X"],
    resources: ["*/*", "", "a/*", "a/b"],
    scope: "x",
  },
  rule(["*", "pods"], { resourceNames: ["a/b", ".", "x", "x"] }),
  rule(["pods", "*"], { operations: ["DELETE"] }),
];
const badSelector = {
  matchLabels: { "a/b/c": "-" },
  matchExpressions: [
    { key: "a", operator: "X" },
    { key: "", operator: "Exists", values: ["-"] },
    { key: "a", operator: "In" },
  ],
};
const badPolicy = {
  failurePolicy: "",
  paramKind: { apiVersion: "A_/1", kind: "a_b" },
  matchConstraints: { matchPolicy: "x", namespaceSelector: badSelector, resourceRules: badRules },
  matchConditions: [{}, { name: "a b", expression: "variables.ok" }, { name: "a b", expression: "1" }],
  variables: [{}, { name: "in", expression: "1 +" }, { name: "ok", expression: "JSONPatch{}" }],
};
const badBinding = {
  policyName: "A_",
  paramRef: { name: "a/b", selector: badSelector },
  matchResources: { resourceRules: badRules },
};

/** Between them they break nearly every rule. */
export const BAD_DOCUMENTS = [
  ...validating(
    "bad",
    {
      ...badPolicy,
      validations: [{}, { expression: "int('a') == 1", message: "a\nb", messageExpression: " ", reason: "x" }],
      auditAnnotations: [
        {},
        { key: "a", valueExpression: "1" },
        { key: "a", valueExpression: `'${"a".repeat(5200)}'` },
      ],
    },
    { ...badBinding, validationActions: ["Deny", "Warn", "x", "Deny"] },
  ),
  ...mutating(
    "Bad",
    {
      ...badPolicy,
      reinvocationPolicy: "x",
      mutations: [{}, { patchType: "x" }, { patchType: "JSONPatch", applyConfiguration: {} }, "[]", "Object.spec{}"],
    },
    { ...badBinding, paramRef: {} },
  ),
];
