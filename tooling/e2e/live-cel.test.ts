import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { scratchFolder } from "./command.fixture.js";
import { kubeconfigFor, registerWebhooks, startReplica } from "./replicas.fixture.js";

const RBAC = "/apis/rbac.authorization.k8s.io/v1";
const SOON = { timeout: 30_000 };

/** A policy for the ServiceAccounts that have the label `test: NAME`, and its binding. */
function policy(name, expression, { paramKind, paramRef, namespaceSelector } = {}) {
  const apiVersion = "admissionregistration.k8s.io/v1";
  const resourceRules = [
    { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["serviceaccounts"] },
  ];
  const matchConstraints = { resourceRules, namespaceSelector, objectSelector: { matchLabels: { test: name } } };
  const binding = {
    policyName: name,
    validationActions: ["Deny"],
    paramRef: paramRef && { ...paramRef, parameterNotFoundAction: "Deny" },
  };
  return [
    {
      apiVersion,
      kind: "ValidatingAdmissionPolicy",
      metadata: { name },
      spec: { matchConstraints, paramKind, validations: [{ expression, message: `${name} says no` }] },
    },
    { apiVersion, kind: "ValidatingAdmissionPolicyBinding", metadata: { name }, spec: binding },
  ];
}

const policies = [
  policy("namespace", "namespaceObject.metadata.labels.env != 'frozen'", {
    namespaceSelector: { matchExpressions: [{ key: "env", operator: "Exists" }] },
  }),
  policy("params", "params.data.open == 'yes'", {
    paramKind: { apiVersion: "v1", kind: "ConfigMap" },
    paramRef: { name: "door" },
  }),
  policy("unlistable", "true", { paramKind: { apiVersion: "v1", kind: "Secret" }, paramRef: { name: "key" } }),
  policy("late", "params.spec.open == true", {
    paramKind: { apiVersion: "example.com/v1", kind: "Gate" },
    paramRef: { selector: {} },
  }),
  policy("authorizer", "authorizer.group('').resource('pods').namespace(request.namespace).check('delete').allowed()"),
].flat();

describe.skipIf(!hasPrograms())("CEL policies, served with a live cluster", () => {
  let plane, scratch, replica;

  async function create(path, object) {
    expect(await plane.request("POST", path, object)).toMatchObject({ status: 201 });
  }

  async function grant(user, name, rules) {
    await create(`${RBAC}/clusterroles`, { metadata: { name }, rules });
    await create(`${RBAC}/clusterrolebindings`, {
      metadata: { name },
      roleRef: { kind: "ClusterRole", name },
      subjects: [{ kind: "User", name: user }],
    });
  }

  /** "admitted", or why not. */
  async function verdict(name, namespace = "default", headers = {}) {
    const account = { metadata: { name: "app", labels: { test: name } } };
    const { status, body } = await plane.request(
      "POST",
      `/api/v1/namespaces/${namespace}/serviceaccounts?dryRun=All`,
      account,
      headers,
    );
    return status === 201 ? "admitted" : body.message;
  }

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await grant("server", "server", [
      {
        apiGroups: ["", "example.com"],
        resources: ["namespaces", "configmaps", "gates"],
        verbs: ["get", "list", "watch"],
      },
      { apiGroups: ["authorization.k8s.io"], resources: ["subjectaccessreviews"], verbs: ["create"] },
    ]);
    scratch = scratchFolder({
      "policies.json": { apiVersion: "v1", kind: "List", items: policies },
      kubeconfig: kubeconfigFor(plane, { as: "server" }),
    });
    replica = await startReplica([
      "--policies",
      join(scratch.path, "policies.json"),
      "--kubeconfig",
      join(scratch.path, "kubeconfig"),
    ]);
    await replica.ready();
    await registerWebhooks(plane, replica, undefined, ["serviceaccounts"]);
    await eventually("the webhooks", async () => (await verdict("params")) !== "admitted");
  });
  afterAll(async () => {
    await replica?.stop();
    scratch.remove();
    await plane.stop();
  });

  test("an object that is made right after its Namespace is judged by it", async () => {
    for (let i = 0; i < 20; i++) {
      await create("/api/v1/namespaces", {
        metadata: { name: `fresh-${i}`, labels: { env: i % 2 ? "frozen" : "open" } },
      });
      expect(await verdict("namespace", `fresh-${i}`)).toContain(i % 2 ? "namespace says no" : "admitted");
    }
  });

  test("a parameter counts as soon as it is made, and is followed as it changes", async () => {
    const path = "/api/v1/namespaces/default/configmaps";
    await create(path, { metadata: { name: "door" }, data: { open: "yes" } });
    expect(await verdict("params")).toBe("admitted");
    await plane.request("PUT", `${path}/door`, { metadata: { name: "door" }, data: { open: "no" } });
    await expect.poll(() => verdict("params"), SOON).toContain("params says no");
  });

  test("a kind that may not be listed fails only the policy that needs it", async () => {
    expect(await verdict("unlistable")).toContain('User "server" cannot');
    expect([await verdict("none"), await replica.isReady()]).toEqual(["admitted", true]);
    expect(await replica.metrics()).toMatch(
      /^pratique_watch_restarts_total\{kind="v1\/Secret",reason="Forbidden"\} [1-9]/m,
    );
  });

  test("a kind of parameter that is defined after the server has started is found", async () => {
    expect(await verdict("late")).toContain("Gate");
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    await create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
      metadata: { name: "gates.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Gate", plural: "gates" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    });
    const gate = { apiVersion: "example.com/v1", kind: "Gate", metadata: { name: "main" }, spec: { open: true } };
    await eventually(
      "the kind",
      async () => (await plane.request("POST", "/apis/example.com/v1/gates", gate)).status === 201,
    );
    await expect.poll(() => verdict("late"), SOON).toBe("admitted");
  });

  test("the authorizer asks the cluster about the user of the request", async () => {
    const asAnn = () => verdict("authorizer", "default", { "impersonate-user": "ann" });
    await grant("ann", "accounts", [{ apiGroups: [""], resources: ["serviceaccounts"], verbs: ["create"] }]);
    await expect.poll(asAnn, SOON).toContain("authorizer says no");
    await grant("ann", "pods", [{ apiGroups: [""], resources: ["pods"], verbs: ["delete"] }]);
    await expect.poll(asAnn, SOON).toBe("admitted");
  });
});
