import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseDocuments, readDocuments } from "@pratique/loader";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createRequest } from "../../packages/core/src/requests.fixture.js";
import { ControlPlane, eventually, freePort, hasPrograms, isReady, run } from "../control-plane/index.js";
import { bin, callHttps, pratique, pratiqueJson, reviewOf, root, scratchFolder, startNode } from "./command.fixture.js";
import { pointAtLoopback, startPod } from "./kubelet.fixture.js";
import { blocksOf, manifestOf, published } from "./markdown.fixture.js";

const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "default" } });
const deployment = (name, image) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: { template: { spec: { containers: [{ name, image }] } } },
});

const folder = scratchFolder({
  "lib/counting.ts": `export async function count(capability) {
      const { Store } = capability;
      const next = String(Number(Store.getItem("count")) + 1);
      await Store.setItemAndWait("count", next);
      return next;
    }`,
  "counter.ts": `import { a, Capability, K8s } from "pratique";
    import { count } from "./lib/counting.js";
    const needs = [{ kind: { group: "", version: "v1", kind: "ServiceAccount" }, cached: true }];
    export const counter = new Capability({ name: "counter", needs });
    counter.When(a.ConfigMap).IsCreated().WithName("counted").Validate(async (request) => {
      const { items } = await K8s(a.ServiceAccount).InNamespace("pratique-system").Get();
      const { metadata } = await K8s(a.ServiceAccount).InNamespace("pratique-system").Get("pratique");
      return request.Deny(\`\${items.length} \${metadata.name}, call \${await count(counter)}\`);
    });`,
  "undeclared.ts": `import { a, Capability, K8s } from "pratique";
    await K8s(a.Node).Get();
    export const c = new Capability({ name: "c" });
    c.When(a.ConfigMap).IsCreated().Validate(async (r) => (await K8s(a.Secret).Get(), r.Approve()));`,
  "map.json": configMap("given"),
  "twice.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: twice\n  labels: { app: a, app: b }",
  "app/kustomization.yaml": {
    resources: ["web.yaml", "job.yaml", "service.yaml", "role.yaml"],
    namespace: "shop",
    labels: [{ pairs: { app: "web" }, includeSelectors: true }, { pairs: { team: "a" } }],
    commonAnnotations: { owner: "a" },
    images: [
      { name: "web", newName: "registry.example:5000/web", newTag: "2" },
      { name: "registry.example:5000/job", digest: "sha256:ab" },
    ],
    replicas: [{ name: "web", count: 3 }],
  },
  "app/web.yaml": deployment("web", "web"),
  "app/job.yaml": {
    apiVersion: "batch/v1",
    kind: "CronJob",
    metadata: { name: "job" },
    spec: { jobTemplate: { spec: deployment("job", "registry.example:5000/job:1").spec } },
  },
  "app/service.yaml": { apiVersion: "v1", kind: "Service", metadata: { name: "web" } },
  "app/role.yaml": { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "web" } },
  "audit.yaml": {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    rules: [{ level: "Metadata", users: ["system:serviceaccount:pratique-system:pratique"] }],
  },
});
afterAll(() => folder.remove());
const at = (...names) => join(folder.path, ...names);
const here = { cwd: folder.path };
const NEEDS = /list nodes; add this to a capability[^]*c: .* list secrets; add this to the capability: needs: \[/;

test("check says which needs are missing, for calls made while loading too", async () => {
  expect(await pratique(["check", "map.json", "--policies", "undeclared.ts"], here)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(NEEDS),
  });
});

test("init's types cover Node, the test runner and Pepr, with nothing installed", async () => {
  expect(await pratique(["init", "typed"], here)).toMatchObject({ status: 0 });
  folder.write(
    "typed/tests/types.ts",
    `import { hostname } from "node:os";
    import { a, Capability, sdk } from "pratique";
    import { fetchStatus, R } from "pratique/pepr";
    import { judge } from "pratique/testing";
    const a1: number = process.env.HOME ?? hostname();
    const a2: number = R.toUpper("a");
    const a3: string = fetchStatus.OK;
    const a4: string = (await judge("policies", { resource: {} })).allowed;
    new Capability({ name: "c" }).When(a.CronJob).IsCreated().Mutate((request) => sdk.containers(request)[0]?.image);`,
  );
  const { stdout } = await run(join(root, "node_modules/.bin/tsc"), ["--project", "."], { cwd: at("typed") });
  expect(stdout.match(/\(\d+,|TS\d+/g).join(" ")).toBe("(5, TS2322 (6, TS2322 (7, TS2322 (8, TS2322");
});

const [SMALLEST, CONNECTING, REGISTERING] = blocksOf("docs/composing-a-server.md", "ts");

/** Runs a server's code in a project that `init` has made. Gives a way to ask it about a Pod with this image. */
async function startComposed(name, code) {
  expect(await pratique(["init", name], here)).toMatchObject({ status: 0 });
  // Beside the server alone, so that the policies have nothing installed.
  mkdirSync(at(name, "server/node_modules/@pratique"), { recursive: true });
  for (const one of published) symlinkSync(join(root, one), at(name, "server/node_modules", manifestOf(one).name));
  const port = await freePort();
  const file = folder.write(`${name}/server/main.mjs`, code.replace("8443", port));
  const server = startNode([file], { cwd: at(name) });
  onTestFinished(() => server.stop("SIGKILL"));
  await eventually("readiness", async () => server.child.exitCode !== null || (await isReady(port)));
  expect(server.logs).toEqual([]);
  const ask = async (object, ca = readFileSync(at(name, "ca.pem"))) =>
    (await callHttps({ port, ca }, "/validate", reviewOf(createRequest(object)))).body.response;
  return { server, ask };
}

const podOf = (image) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web", namespace: "shop" },
  spec: { containers: [{ name: "web", image }] },
});

test("the smallest server of the docs runs init's policies", async () => {
  const { ask } = await startComposed("smallest", SMALLEST);
  const large = deployment("web", "web:1");
  large.spec.replicas = 11;
  large.metadata.namespace = "shop";
  expect((await ask(podOf("web:latest"))).status.message).toContain("pin the image");
  expect((await ask(large)).status.message).toContain("at most 10 replicas");
  expect((await ask(podOf("web:1"))).allowed).toBe(true);
});

describe.skipIf(!hasPrograms())("with a cluster", () => {
  let plane;
  beforeAll(async () => {
    plane = await ControlPlane.start([
      `--audit-policy-file=${at("audit.yaml")}`,
      `--audit-log-path=${at("audit.log")}`,
    ]);
  });
  afterAll(() => plane?.stop());
  const create = (object) => plane.request("POST", "/api/v1/namespaces/default/configmaps", object);

  test("a kustomization's own labels, namespace, images and replicas come out as kubectl renders them", async () => {
    const byKind = (documents) => Object.fromEntries(documents.map(({ object }) => [object.kind, object]));
    const { stdout } = await plane.kubectl(["kustomize", at("app")]);
    expect(byKind(await readDocuments([at("app")]))).toEqual(byKind(await parseDocuments(stdout, "rendered")));
  });

  test("a repeated field is denied, though kubectl would keep its last value", async () => {
    expect(await plane.kubectl(["apply", "--dry-run=server", "-f", at("twice.yaml")])).toMatchObject({ status: 0 });
    const { status, results } = await pratiqueJson(["check", "twice.yaml"], here);
    expect([status, results[0].denials]).toMatchObject([1, [{ field: "metadata.labels.app" }]]);
  });

  test("scan says which needs are missing", async () => {
    await create(configMap("stored"));
    const { stderr } = await pratique(["scan", "--kubeconfig", plane.kubeconfig, "--policies", "undeclared.ts"], here);
    expect(stderr).toMatch(NEEDS);
  });

  test("the docs' one call connects that server to a cluster, and its stop lets the process end", async () => {
    const metadata = { name: "shop", labels: { "pratique.dev/tenant": "shop" } };
    await plane.request("POST", "/api/v1/namespaces", { metadata });
    const connecting = CONNECTING.replace(/^import .*\n/, "").replace('"kubeconfig"', JSON.stringify(plane.kubeconfig));
    const code = SMALLEST.replace(/const \{ plugins[^]*load\(plugins\);/, connecting).replace(
      "drain()",
      "drain({ graceMs: 0 })",
    );
    const { server, ask } = await startComposed("connected", code);
    // Only the cluster says that this namespace is the Tenant's.
    expect((await ask(podOf("redis:7"))).status.message).toContain("redis:7");
    expect((await ask(podOf("registry.example.com/shop/web:1"))).allowed).toBe(true);
    const lease = "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases/pratique-leader";
    await eventually("a leader", async () => (await plane.request("GET", lease)).body.spec?.holderIdentity);
    server.child.kill("SIGTERM");
    await eventually("its end", () => server.child.exitCode === 0);
  });

  test("the docs' server that registers itself guards the cluster until Ctrl-C", async () => {
    const { server } = await startComposed(
      "registered",
      REGISTERING.replace('"kubeconfig"', JSON.stringify(plane.kubeconfig)),
    );
    const create = async () =>
      (
        await plane.request("POST", "/api/v1/namespaces/default/pods?dryRun=All", {
          ...podOf("web:latest"),
          metadata: { name: "web" },
        })
      ).body;
    await eventually("a denial", async () => (await create()).message?.includes("pin the image"));
    server.child.kill("SIGINT");
    await eventually("its end", () => server.child.exitCode === 0);
    await eventually("an admission", async () => (await create()).kind === "Pod");
  });

  test("once installed, a helper in another file has the Store, and a cached kind is not asked for again", async () => {
    const port = await freePort();
    const ports = ["--port", port, "--metrics-port", await freePort()].map(String);
    const built = await pratique(["build", "--policies", "counter.ts", "--image", "example.com/p:1", ...ports], here);
    expect(built, built.stderr).toMatchObject({ status: 0 });
    expect(await plane.kubectl(["apply", "--server-side", "-f", at("dist/manifests")])).toMatchObject({ status: 0 });
    await pointAtLoopback(plane, "pratique-system", "pratique");
    const { body } = await plane.request("GET", "/apis/apps/v1/namespaces/pratique-system/deployments/pratique");
    const pod = await startPod(plane, body, bin, folder);
    onTestFinished(() => pod.stop("SIGKILL"));
    await pod.logged("serving");
    await eventually("readiness", () => isReady(port));
    await eventually("the webhook", async () => {
      const path = "/api/v1/namespaces/default/configmaps?dryRun=All";
      return (await plane.request("POST", path, configMap("counted"))).status === 403;
    });

    const reads = () => readFileSync(at("audit.log"), "utf8").match(/namespaces\/pratique-system\/serviceaccounts/g);
    expect((await create(configMap("counted"))).body.message).toContain("1 pratique, call 1");
    const stores = await plane.request("GET", "/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores");
    expect([stores.body.items.map(({ data }) => data), reads()]).toEqual([[{ count: "1" }], null]);
  });
});
