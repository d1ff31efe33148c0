import { WORKLOADS } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { admitterOf, compile, lint, matching } from "../policies.fixture.js";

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

function deniedKinds(spec) {
  const { validate } = admitterOf([policy(spec)]);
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
  ["with its own actions", { ...controllers([]), validationActions: ["Audit"] }, "audit Pod shop w web"],
])("a policy covers %s", (_, spec, want) => expect(deniedKinds(spec)).toBe(want));

test("a controller that gets no rules is pointed out", () => {
  expect(compile([policy(controllers(["deploymnets"]))]).notices).toEqual([
    expect.stringContaining('"deploymnets" gets no rules'),
  ]);
});

test.each([
  ["resource.Get('v1', 'configmaps', 'a', 'b').data.c == 'd'", "resource.Get is not supported"],
  ["object.spec.containers.all(c, image(c.image).registry() == 'a')", "image is not supported"],
  ["['a'].all(image, image.sise() > 0)", "undeclared reference to 'sise'"],
])("%s is refused by name", (expression, want) => {
  expect(() => compile([policy({ validations: [{ expression }] })])).toThrow(want);
});

test("its own fields are checked", () => {
  expect(lint(policy({ evaluation: { mode: "JSON" }, validationAction: ["Deny"] }))).toMatchObject([
    { severity: "error", message: expect.stringContaining('did you mean "validationActions"?') },
    { severity: "error", path: "spec.evaluation.mode" },
  ]);
});
