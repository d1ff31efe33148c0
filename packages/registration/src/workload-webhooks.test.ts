import { issueAuthority } from "@pratique/tls";
import { expect, test } from "vitest";
import { withFailurePolicies } from "./failure-policies.js";
import { webhookNeedsOf } from "./replica-status.js";
import { parseTarget } from "./target.js";
import { webhooksFor } from "./webhooks.js";

const credentials = { current: { token: "abc", authority: await issueAuthority() } };
const settings = { id: "hook", target: parseTarget("hook", "shop") };

function replica(kind, { mode = "warn", operations = ["CREATE"], filters } = {}) {
  const mutators = [{ match: { kindRule: { group: "", version: "v1", kind, operations }, filters } }];
  return { ...webhookNeedsOf([{ mutators }], [], mode), excludedNamespaces: ["kube-system", "shop"], isReady: true };
}
const validating = (replicas, registered) => webhooksFor("validate", replicas, credentials, settings, registered);

test("a rule on Pods gets workloads through a webhook that fails open, in every namespace", () => {
  const filters = { namespaces: ["lab"], labels: { tier: "web" } };
  const [webhook, ...others] = withFailurePolicies(validating([replica("Pod", { filters })]), { lab: "Fail" });
  expect(others).toEqual([]);
  expect(webhook).toMatchObject({
    failurePolicy: "Ignore",
    clientConfig: { service: { path: "/validate/abc/workload-pods" } },
    namespaceSelector: { matchExpressions: [{ operator: "NotIn" }, { operator: "In", values: ["lab"] }] },
  });
  expect(webhook.objectSelector).toEqual({});
  expect(webhook.rules.flatMap(({ resources }) => resources).sort()).toEqual(
    "cronjobs daemonsets deployments jobs podtemplates replicasets replicationcontrollers statefulsets".split(" "),
  );
});

test.each([
  { name: "no policy is for Pods", replicas: [replica("Secret")] },
  { name: "none is for their creation", replicas: [replica("Pod", { operations: ["DELETE"] })] },
  { name: "workloads are off", replicas: [replica("Pod", { mode: "off" })] },
  { name: "an older replica runs", replicas: [replica("Pod"), { ...replica("Secret"), byVersion: undefined }] },
])("there is no such webhook when $name", ({ replicas }) => {
  expect(validating(replicas)).toEqual([]);
});

test("while no replica is ready, its rules are not kept as ones that fail closed", () => {
  const registered = validating([replica("Pod")]);
  expect(validating([{ ...replica("Pod"), isReady: false }], registered)).toEqual(registered);
});
