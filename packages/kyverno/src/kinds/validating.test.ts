import { MemoryCluster, WORKLOADS } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { admitterOf, compile, conditions, lint, matching } from "../policies.fixture.js";

const PODS = { apiGroups: [""], apiVersions: ["v1"] };

const policy = (spec = {}) => ({
  apiVersion: "policies.kyverno.io/v1",
  kind: "ValidatingPolicy",
  metadata: { name: "p" },
  spec: {
    ...matching("pods", PODS),
    validations: [
      {
        expression: "!object.spec.hostNetwork",
        messageExpression:
          "[object.kind, object.metadata.namespace, object.metadata.name, object.metadata.labels.app].join(' ')",
      },
    ],
    ...spec,
  },
});

const workloads = WORKLOADS.map(({ group, kind, templatePath }) => {
  const template = { metadata: { labels: { app: "web" } }, spec: { hostNetwork: true } };
  const body = templatePath.reduceRight((inner, field) => ({ [field]: inner }), template);
  const metadata = { name: "w", namespace: "shop", labels: { app: "outer" }, ...body.metadata };
  return { ...body, apiVersion: group ? `${group}/v1` : "v1", kind, metadata };
});

async function deniedKinds(spec) {
  const { validate } = await admitterOf([policy(spec)]);
  const findings = workloads.flatMap((object) => validate(createRequest(object)).findings);
  return findings
    .map(({ action, message }) => `${action} ${message}`.replace(/^deny (\w+) shop w web$/, "$1"))
    .join(" ");
}

const controllers = (list) => ({ autogen: { podControllers: { controllers: list } } });

test.each([
  ["every controller, through its template", {}, "Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob"],
  ["the listed controllers", controllers(["cronjobs", "Deployment"]), "Pod Deployment CronJob"],
  ["no controller", controllers([]), "Pod"],
  ["no controller if it lists names", matching("pods", { ...PODS, resourceNames: ["w"] }), "Pod"],
  ["no controller if it matches more than Pods", matching(["pods", "services"], PODS), "Pod"],
  ["nothing if admission is off", { evaluation: { admission: { enabled: false } } }, ""],
  ["with Deny alone, if Warn is beside it", { ...controllers([]), validationActions: ["Deny", "Warn"] }, "Pod"],
  ["with its own actions", { ...controllers([]), validationActions: ["Audit"] }, "audit Pod shop w web"],
])("a policy covers %s", async (_, spec, want) => expect(await deniedKinds(spec)).toBe(want));

test("a controller that gets no rules is pointed out", async () => {
  expect((await compile([policy(controllers(["deploymnets"]))])).notices).toEqual([
    expect.stringContaining('"deploymnets" gets no rules'),
  ]);
});

test.each([
  ["http.Get('https://example.com').statusCode == 200", "http.Get is not supported"],
  ["globalContext.get('a') == null", "globalContext.get is not supported"],
  ["generator.Apply('a', [])", "generator.Apply is not supported"],
  ["['a'].all(http, http.sise() > 0)", "undeclared reference to 'sise'"],
])("%s is refused by name", async (expression, want) => {
  await expect(compile([policy({ validations: [{ expression }] })])).rejects.toThrow(want);
});

test("its own fields are checked", async () => {
  expect(await lint(policy({ evaluation: { mode: "JSON" }, validationAction: ["Deny"] }))).toMatchObject([
    { severity: "error", message: expect.stringContaining('did you mean "validationActions"?') },
    { severity: "error", path: "spec.evaluation.mode" },
  ]);
});

const BROKEN = "object.spec.absent == 'x'";
const [pod] = workloads;
const actionsOn = async (documents, cluster) =>
  (await admitterOf(documents, cluster)).validate(createRequest(pod)).findings.map(({ action }) => action);

test.each([
  ["namespaceObject.metadata.labels.tier == 'gold'", ["deny"]],
  ["namespaceObject.?metadata.?labels.?tier.orValue('') == 'gold'", ["deny"]],
  ["namespaceObject.metadata.labels.tier == 'tin'", []],
])("a match condition sees the Namespace: %s", async (condition, want) => {
  const cluster = new MemoryCluster();
  cluster.put({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { tier: "gold" } } });
  const documents = [policy(conditions(condition))];
  expect(await actionsOn(documents, cluster)).toEqual(want);
  expect((await compile(documents)).plugins[0].needs).toMatchObject([{ kind: { kind: "Namespace" }, cached: true }]);
});

const annotated = {
  validations: [{ expression: "true" }],
  auditAnnotations: [{ key: "k", valueExpression: `string(${BROKEN})` }],
};

test.each([
  ["a match condition is excused", conditions(BROKEN), []],
  ["a validation denies", { validations: [{ expression: BROKEN }] }, ["deny"]],
  [
    "a validation gets the policy's actions",
    { validations: [{ expression: BROKEN }], validationActions: ["Warn"] },
    ["warn"],
  ],
  [
    "a variable denies",
    { variables: [{ name: "v", expression: BROKEN }], validations: [{ expression: "variables.v" }] },
    ["deny"],
  ],
  ["an audit annotation gets the policy's actions", { ...annotated, validationActions: ["Audit"] }, ["audit"]],
])("under Ignore, an error in %s", async (_, spec, want) => {
  expect(await actionsOn([policy({ failurePolicy: "Ignore", ...spec })])).toEqual(want);
});

test.each([
  { off: "admission", background: true, plugins: 1, notices: [] },
  { off: "admission", background: false, plugins: 0, notices: [expect.stringContaining("runs only in scans")] },
  { off: "background", background: false, plugins: 1, notices: [] },
  { off: "background", background: true, plugins: 0, notices: [expect.stringContaining("is left out of scans")] },
])("with $off off, a load with background=$background gives $plugins plugins", async ({ off, background, ...want }) => {
  const { plugins, notices } = await compile([policy({ evaluation: { [off]: { enabled: false } } })], { background });
  expect({ plugins: plugins.length, notices }).toEqual(want);
});

test("every failed validation is reported, in Kyverno's words", async () => {
  const validations = [
    { expression: "false" },
    { expression: "false", message: "unused", messageExpression: "string(object.absent)" },
    { expression: "request.object.spec.hostNetwork == false", messageExpression: "'two\\nlines'" },
  ];
  const { findings } = (await admitterOf([policy({ validations })])).validate(createRequest(pod));
  expect(findings.map(({ message }) => message)).toEqual([
    "CEL expression validation failed at index 0",
    "failed to evaluate message expression: no such key: absent",
    "two\nlines",
  ]);
});

test.each([
  ["object.?spec.?hostPID.orValue(false) == false", ["object.?spec may give another verdict"]],
  ["object['metadata'].labels.size() > 0", ["object['metadata'] may give another verdict"]],
  ["object.metadata.name != 'a'", ["object.metadata.name may give another verdict"]],
  ["object.metadata.namespace != 'a' && object.spec.?hostPID.hasValue()", []],
])("lint compares autogen with Kyverno's: %s", async (expression, want) => {
  const validations = [{ expression }];
  expect((await lint(policy({ validations }))).map(({ message }) => message)).toEqual(
    want.map((text) => expect.stringContaining(text)),
  );
  expect(await lint(policy({ validations, ...controllers([]) }))).toEqual([]);
});

test("a twin judges only what is in its namespace, and not the Namespace itself", async () => {
  const spec = { ...matching("*"), validations: [{ expression: "false" }] };
  const twin = { ...policy(spec), kind: "NamespacedValidatingPolicy", metadata: { name: "p", namespace: "shop" } };
  const { validate } = await admitterOf([twin]);
  const elsewhere = { ...pod, metadata: { name: "w", namespace: "bank" } };
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };
  expect([pod, elsewhere, namespace].map((object) => validate(createRequest(object)).findings)).toMatchObject([
    [{ policy: "shop/p", id: "NamespacedValidatingPolicy/shop/p" }],
    [],
    [],
  ]);
  const asking = { ...spec, validations: [{ expression: "authorizer.path('/').check('get').allowed()" }] };
  await expect(compile([{ ...twin, spec: asking }])).rejects.toThrow("undeclared reference to 'authorizer'");
});
