import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocuments } from "@pratique/loader";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, findTool, freePort, hasPrograms, isReady } from "../control-plane/index.js";
import { pratique, scratchFolder } from "./command.fixture.js";
import { CONFIGURATIONS } from "./fleet.fixture.js";
import { runHelm } from "./helm.fixture.js";
import { assembleImage, pointAtLoopback, startPod } from "./kubelet.fixture.js";

const ACCOUNT = "system:serviceaccount:pratique-system:pratique";
const DEPLOYMENT = "/apis/apps/v1/namespaces/pratique-system/deployments/pratique";
const DEFINITIONS =
  "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?labelSelector=app.kubernetes.io/name=pratique";

const TENANTS = "/apis/pratique.dev/v1alpha1/tenants";

const PROJECT = {
  "node_modules/shout/package.json": { name: "shout", main: "index.js" },
  "node_modules/shout/index.js": "module.exports = (text) => require('node:util').format('%s!', text.toUpperCase());",
  "policies/names.ts": `
    import shout from "shout";
    import { a, Capability } from "pratique";
    export const names = new Capability({ name: "names" });
    names.When(a.ConfigMap).IsCreated().WithName("bad").Validate(({ Deny }) => Deny(shout("a bad name")));
    names.When(a.ServiceAccount).IsCreated().InNamespace("default").Watch(async ({ metadata }) => {
      await names.Store.setItemAndWait(metadata.name, "seen");
    });`,
  "policies/size.yaml": `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: size }
spec:
  paramKind: { apiVersion: v1, kind: ConfigMap }
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets] }]
  validations: [{ expression: "size(object.data) <= int(params.data.keys)", message: too many keys }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: size }
spec:
  policyName: size
  validationActions: [Deny]
  paramRef: { name: limits, namespace: default, parameterNotFoundAction: Deny }`,
  "audit.yaml": {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    rules: [{ level: "Metadata", users: [ACCOUNT] }],
  },
};

const objectsIn = async (text) => (await parseDocuments(text, "output")).map(({ object }) => object);
const byKind = (objects) => objects.toSorted((a, b) => `${a.kind}`.localeCompare(b.kind));

describe.skipIf(!hasPrograms() || !findTool("helm"))("what `pratique build` writes", () => {
  let plane, project, node, port, entryPoint, pod;

  const at = (...names) => join(project.path, ...names);
  const get = async (path) => (await plane.request("GET", path)).body;
  const post = (resource, object) => plane.request("POST", `/api/v1/namespaces/default/${resource}`, object);
  const apply = (args, input) => plane.kubectl(["apply", "--server-side", "--warnings-as-errors", ...args], input);
  const uninstall = (...args) => pratique(["uninstall", "--kubeconfig", plane.kubeconfig, ...args]);
  const helm = (...args) => runHelm(plane, args);
  async function podIsAdmitted({ metadata: { namespace }, spec: { template } }) {
    const path = `/api/v1/namespaces/${namespace}/pods?dryRun=All`;
    return (await plane.request("POST", path, { ...template, metadata: { name: "pod" } })).status === 201;
  }

  async function build(...args) {
    const ports = ["--port", port, "--metrics-port", await freePort()].map(String);
    const own = ["--image", "example.com/pratique:1", "--timeout-seconds", "30", ...ports];
    const built = await pratique(["build", ...own, ...args], { cwd: project.path });
    expect(built, built.stderr).toMatchObject({ status: 0 });
  }
  async function serve() {
    await pointAtLoopback(plane, "pratique-system", "pratique");
    pod = await startPod(plane, await get(DEPLOYMENT), entryPoint, node);
    await pod.logged("serving");
    await eventually("readiness", () => isReady(port));
  }
  function expectNothingForbidden() {
    const calls = readFileSync(at("audit.log"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter(({ impersonatedUser }) => !impersonatedUser);
    expect(calls.length).toBeGreaterThan(30);
    // The server makes sure of the Tenants' guard by a dry run, which RBAC allows and the guard must deny.
    const isProbe = ({ requestURI, annotations }) =>
      /^\/api\/v1\/namespaces\?.*dryRun=All/.test(requestURI) &&
      annotations["authorization.k8s.io/decision"] === "allow";
    const forbidden = calls.filter((call) => call.responseStatus?.code === 403 && !isProbe(call));
    expect(forbidden.map(({ verb, requestURI }) => `${verb} ${requestURI}`)).toEqual([]);
  }

  beforeAll(async () => {
    [project, node, port] = [scratchFolder(PROJECT), scratchFolder(), await freePort()];
    await build("--policies", "policies", "--allow-from", "10.0.0.0/24", "--ignore-namespace", "sandbox");
    plane = await ControlPlane.start([
      `--audit-policy-file=${at("audit.yaml")}`,
      `--audit-log-path=${at("audit.log")}`,
    ]);
    entryPoint = await assembleImage(node.path);
  });

  afterAll(async () => {
    await pod?.stop();
    await plane?.stop();
    for (const folder of [project, node]) folder?.remove();
  });

  test("the chart passes helm lint, and gives the very objects of the manifests", async () => {
    expect(await helm("lint", "--strict", at("dist/chart"))).toMatchObject({ status: 0 });
    const { stdout } = await helm("template", "any", at("dist/chart"), "--namespace", "pratique-system");
    const files = readdirSync(at("dist/manifests")).map((name) => readFileSync(at("dist/manifests", name), "utf8"));
    const [namespace, ...plain] = await objectsIn(files.join("---\n"));
    expect(namespace.kind).toBe("Namespace");
    expect(byKind(await objectsIn(stdout))).toEqual(byKind(plain));
  });

  test("with other values, the chart is accepted in a namespace that enforces the restricted standard", async () => {
    const labels = Object.fromEntries(
      ["enforce", "warn"].map((mode) => [`pod-security.kubernetes.io/${mode}`, "restricted"]),
    );
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "no", labels } });
    const values = project.write("values.json", {
      replicas: 3,
      allowFrom: [],
      excludedNamespaces: ["a", "b"],
      env: [{ name: "PRATIQUE_LOG_LEVEL", value: "warn" }],
    });
    const { stdout } = await helm("template", "any", at("dist/chart"), "--namespace", "no", "--values", values);
    expect(await apply(["--dry-run=server", "-f", "-"], stdout)).toMatchObject({ status: 0, stderr: "" });

    const objects = await objectsIn(stdout);
    const deployment = objects.find(({ kind }) => kind === "Deployment");
    expect(objects.map(({ kind }) => kind)).not.toContain("NetworkPolicy");
    expect(deployment.spec.replicas).toBe(3);
    expect(deployment.spec.template.spec.containers[0].env.slice(-2)).toEqual([
      { name: "PRATIQUE_EXCLUDE_NAMESPACE", value: "a,b" },
      { name: "PRATIQUE_LOG_LEVEL", value: "warn" },
    ]);
    expect(await podIsAdmitted(deployment)).toBe(true);
  });

  test("the manifests are accepted, and their namespace refuses a Pod that is any less strict", async () => {
    expect(await apply(["-f", at("dist/manifests")])).toMatchObject({ status: 0, stderr: "" });
    const deployment = await get(DEPLOYMENT);
    expect(await podIsAdmitted(deployment)).toBe(true);
    delete deployment.spec.template.spec.securityContext;
    expect(await podIsAdmitted(deployment)).toBe(false);
  });

  test("the image's files serve with the Deployment's arguments and account, through a Service reference", async () => {
    await post("configmaps", { metadata: { name: "limits" }, data: { keys: "1" } });
    await post("serviceaccounts", { metadata: { name: "robot" } });

    await serve();
    const messageFor = async (resource, object) => (await post(`${resource}?dryRun=All`, object)).body.message;
    await expect
      .poll(() => messageFor("configmaps", { metadata: { name: "bad" } }), { timeout: 60_000 })
      .toContain("A BAD NAME!");
    expect(await messageFor("secrets", { metadata: { name: "s" }, data: { a: "", b: "" } })).toContain("too many keys");
    expect(await messageFor("secrets", { metadata: { name: "s" }, data: { a: "" } })).toBeUndefined();

    const { metadata, webhooks } = await get(`${CONFIGURATIONS[1]}/pratique`);
    expect(webhooks).toMatchObject([
      {
        clientConfig: { service: { namespace: "pratique-system", name: "pratique", port } },
        namespaceSelector: { matchExpressions: [{ values: ["kube-system", "pratique-system", "sandbox"] }] },
        failurePolicy: "Fail",
        timeoutSeconds: 30,
      },
    ]);
    const role = await get("/apis/rbac.authorization.k8s.io/v1/clusterroles/pratique");
    expect(metadata.ownerReferences).toMatchObject([{ kind: "ClusterRole", uid: role.metadata.uid }]);
  });

  test("nothing that it does is forbidden, and little else is allowed", async () => {
    const [{ metadata: definition }] = (await get(DEFINITIONS)).items;
    const stored = async () => (await plane.kubectl(["get", definition.name, "-A", "-o", "json"])).stdout;
    await expect.poll(stored, { timeout: 60_000, interval: 500 }).toContain("robot");
    const secret = "/api/v1/namespaces/pratique-system/secrets/pratique-credentials";
    const rotate = { metadata: { annotations: { "pratique.dev/rotate": "certificate" } } };
    await plane.request("PATCH", secret, rotate, { "content-type": "application/merge-patch+json" });
    await pod.logged("rotated the credentials");
    await plane.request(
      "PATCH",
      `${CONFIGURATIONS[1]}/pratique`,
      { webhooks: null },
      { "content-type": "application/merge-patch+json" },
    );
    await eventually("the repair", async () => (await get(`${CONFIGURATIONS[1]}/pratique`)).webhooks);
    await pod.stop("SIGINT");

    expectNothingForbidden();
    for (const path of [
      "/api/v1/secrets",
      "/api/v1/namespaces/pratique-system/secrets",
      "/api/v1/pods",
      "/apis/rbac.authorization.k8s.io/v1/clusterroles",
    ]) {
      expect((await plane.request("GET", path, undefined, { "impersonate-user": ACCOUNT })).status, path).toBe(403);
    }
    // It lists webhook configurations to find other installations, but may change only its own.
    const another = await plane.request("DELETE", `${CONFIGURATIONS[0]}/other`, undefined, {
      "impersonate-user": ACCOUNT,
    });
    expect(another.status).toBe(403);
  });

  test("a bundle that is not the one in the Deployment is not run", async () => {
    const deployment = await get(DEPLOYMENT);
    const [container] = deployment.spec.template.spec.containers;
    container.args = container.args.map((arg) => arg.replace(/sha256:.{4}/, "sha256:0000"));
    pod = await startPod(plane, deployment, entryPoint, node);
    await expect(pod.logged("serving")).rejects.toThrow(
      /status 2.*its hash is sha256:\w+, not sha256:0000\w+; nothing was run/,
    );
  });

  test("uninstall removes the webhooks first, and keeps the data", async () => {
    const { status, stdout } = await uninstall();
    const kinds = [...new Set(stdout.match(/(?<=^deleted )\w+/gm))];
    expect({ status, first: kinds.slice(0, 2) }).toEqual({
      status: 0,
      first: ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
    });
    const { stdout: left } = await plane.kubectl([
      "get",
      "--ignore-not-found",
      "-o",
      "name",
      "-f",
      at("dist/manifests"),
    ]);
    expect(new Set(left.match(/^\w+/gm))).toEqual(new Set(["namespace", "customresourcedefinition"]));
    expect((await get("/api/v1/namespaces/pratique-system/secrets")).items).toEqual([]);
    expect((await post("configmaps", { metadata: { name: "bad" } })).status).toBe(201);
  });

  test("with --tenants it has the rights that Tenants need, and --delete-data deletes even a held Tenant", async () => {
    await build("--tenants");
    expect(await apply(["-f", at("dist/manifests")])).toMatchObject({ status: 0 });
    await serve();
    const rules = [{ quota: [{ name: "all", hard: { pods: "1" } }] }];
    const spec = { owners: [{ kind: "User", name: "ada" }], rules };
    const tenant = { apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "oil" }, spec };
    await eventually("the Tenant", async () => (await plane.request("POST", TENANTS, tenant)).status === 201);
    const asOwner = (path, object) => plane.request("POST", path, object, { "impersonate-user": "ada" });
    await eventually(
      "the owner's namespace",
      async () => (await asOwner("/api/v1/namespaces", { metadata: { name: "oil" } })).status === 201,
    );
    await eventually(
      "the owner's rights",
      async () => (await get("/apis/rbac.authorization.k8s.io/v1/namespaces/oil/rolebindings")).items.length > 1,
    );
    const createPod = async (name, query = "") =>
      (
        await plane.request("POST", `/api/v1/namespaces/oil/pods${query}`, {
          metadata: { name },
          spec: { containers: [{ name, image: "web" }] },
        })
      ).status;
    await expect.poll(() => createPod("a"), { timeout: 60_000 }).toBe(201);
    await expect.poll(() => createPod("b", "?dryRun=All"), { timeout: 60_000 }).toBe(403);
    await eventually("the finalizer", async () => (await get(`${TENANTS}/oil`)).metadata.finalizers);
    await pod.stop("SIGINT");
    expectNothingForbidden();

    expect(await uninstall("--delete-data", "--drain-seconds", "0")).toMatchObject({ status: 0 });
    await eventually("the CRDs to go", async () => (await get(DEFINITIONS)).items.length === 0);
    expect((await get("/api/v1/namespaces/oil")).status.phase).toBe("Active");
  });
});
