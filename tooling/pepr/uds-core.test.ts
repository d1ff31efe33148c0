// Builds defenseunicorns/uds-core, runs it behind a real API server, and runs its own policy tests against it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually } from "../control-plane/index.js";
import { pratiqueJson } from "../e2e/command.fixture.js";
import { Installation, mustSucceed } from "./installation.fixture.js";
import { runTheirTests } from "./their-tests.fixture.js";

const CHECKOUT = process.env.UDS_CORE_CHECKOUT;
const at = (path) => join(CHECKOUT, path);
const EXEMPTIONS = [1, 2, 3, 4, 5].map((n) => `src/test/chart/templates/exemption${n}.yaml`);
const PACKAGE = "/apis/uds.dev/v1alpha1/namespaces/podinfo/packages";

const rootPod = (name) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, namespace: "podinfo" },
  spec: {
    containers: [
      {
        name: "app",
        image: "127.0.0.1/app",
        ports: [{ containerPort: 80, hostPort: 1000 }],
        securityContext: { runAsUser: 0, privileged: true, allowPrivilegeEscalation: true },
      },
    ],
  },
});

/** Istio's, Prometheus's and the Gateway API's kinds, with no schema. Other charts install the real ones. */
function otherDefinitions() {
  const folder = at("src/pepr/operator/crd/generated");
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".ts"));
  return files.flatMap((file) => {
    const [, literal] = /^RegisterKind\(\w+, (\{[^}]+\})/m.exec(readFileSync(join(folder, file), "utf8")) ?? [];
    const { group, version, kind, plural } = Object.fromEntries(
      [...(literal ?? "").matchAll(/(\w+): "(.+)"/g)].map((one) => one.slice(1)),
    );
    if (!group || group === "uds.dev") return [];
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}`, annotations: { "api-approved.kubernetes.io": "unapproved, for a test" } },
      spec: {
        group,
        scope: kind === "GatewayClass" ? "Cluster" : "Namespaced",
        names: { kind, plural },
        versions: [{ name: version, served: true, storage: true, schema }],
      },
    };
  });
}

describe.skipIf(!CHECKOUT)("uds-core", () => {
  let plane, installation;
  const apply = (...paths) =>
    mustSucceed(plane.kubectl(["apply", "--server-side", ...paths.flatMap((path) => ["-f", at(path)])]));
  const create = (items) =>
    mustSucceed(plane.kubectl(["apply", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items })));
  const tryPod = (name) => plane.request("POST", "/api/v1/namespaces/podinfo/pods?dryRun=All", rootPod(name));

  beforeAll(async () => {
    installation = new Installation(CHECKOUT);
    await mustSucceed(installation.build());
    plane = await ControlPlane.start();
    const namespaces = ["pepr-system", "istio-system", "uds-policy-exemptions", "podinfo"];
    await create([
      ...namespaces.map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } })),
      ...otherDefinitions(),
      {
        apiVersion: "discovery.k8s.io/v1",
        kind: "EndpointSlice",
        metadata: { name: "kubernetes", namespace: "default" },
        addressType: "IPv4",
        endpoints: [{ addresses: ["192.0.2.1"] }],
      },
    ]);
    await apply("src/pepr/uds-cluster-crds/templates");
    await mustSucceed(plane.kubectl(["wait", "--for=condition=Established", "crd", "--all"]));
    await apply("hack/dev-manifests", "src/istio/common/chart/templates/exemptions.yaml");
    await installation.start(plane);
    await eventually("the webhooks", async () => (await tryPod("podinfo")).status >= 400);
  }, 600_000);

  afterAll(async () => {
    await installation?.remove();
    await plane?.stop();
  });

  test("its policy tests pass", { timeout: 900_000 }, async () => {
    const all = await runTheirTests(plane, at("test/vitest"), {
      test: { include: ["pepr-policies/*.spec.ts"], globalSetup: ["./vitest.setup.js"] },
    });
    // The project skips this one itself.
    const results = all.filter(({ name }) => !name.endsWith("restrict procMount to DefaultProcMount"));
    const failed = results.filter(({ failure }) => failure);
    console.log(`uds-core: ${results.length - failed.length} of ${results.length}`);
    expect(failed).toEqual([]);
    expect(results.length).toBeGreaterThan(20);
  });

  test("an Exemption holds while it exists, and only for what it names", async () => {
    expect((await tryPod("podinfo")).body.message).toContain("Privilege escalation is disallowed");
    await apply(...EXEMPTIONS);
    const { body } = await eventually("the Exemptions", async () => {
      const answer = await tryPod("podinfo");
      return answer.status === 201 && answer;
    });
    expect(body.metadata.annotations).toMatchObject({
      "uds-core.pepr.dev/uds-core-policies.DisallowPrivileged": "exempted",
    });
    expect((await tryPod("other")).body.message).toContain("Privilege escalation is disallowed");
    await mustSucceed(plane.kubectl(["delete", "-f", at(EXEMPTIONS[0])]));
    await eventually("the Exemption to end", async () =>
      /Privilege escalation/.test((await tryPod("podinfo")).body.message),
    );
  });

  test("`check` gives the same verdicts, with the Exemptions in files", async () => {
    const cluster = ["hack/dev-manifests", ...EXEMPTIONS].flatMap((path) => ["--cluster", path]);
    const { results } = await pratiqueJson(["check", "-", "--policies", "pepr.ts", ...cluster], {
      cwd: CHECKOUT,
      env: { NODE_OPTIONS: installation.nodeOptions },
      input: ["podinfo", "other"].map((name) => JSON.stringify(rootPod(name))).join("\n"),
    });
    expect(results.map(({ allowed }) => allowed)).toEqual([true, false]);
  });

  test("its operator reconciles and finalizes a Package, with the rights that `build` gave it", async () => {
    const selector = { app: "podinfo" };
    const spec = {
      network: { expose: [{ service: "podinfo", selector, host: "podinfo", port: 9898 }] },
      monitor: [{ selector, targetPort: 9898, portName: "http" }],
    };
    await create([
      { apiVersion: "uds.dev/v1alpha1", kind: "Package", metadata: { name: "podinfo", namespace: "podinfo" }, spec },
    ]);
    const read = () => plane.request("GET", `${PACKAGE}/podinfo`);
    await expect.poll(async () => (await read()).body.status?.phase, { timeout: 90_000 }).toBe("Ready");
    expect((await read()).body).toMatchObject({
      metadata: { finalizers: ["pratique.dev/finalizer"] },
      status: { endpoints: ["podinfo.uds.dev"] },
    });
    await plane.request("DELETE", `${PACKAGE}/podinfo`);
    await expect.poll(async () => (await read()).status, { timeout: 90_000 }).toBe(404);
    expect(installation.refusals).toEqual([]);
  });
});
