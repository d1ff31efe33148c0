import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { definitionOf, REPORT_KIND } from "../../packages/policy-reports/src/definitions.js";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { pratique, scratchFolder, startServe } from "./command.fixture.js";

const rules = (most) => `import { a, Capability, K8s } from "pratique";
export const caps = new Capability({ name: "caps" });
const { When } = caps;
When(a.ConfigMap).IsCreated().WithLabel("sized").Alias("size").Validate(({ Raw, Approve, Deny }) =>
  Number(Raw.data.size) > ${most} ? Deny("too big") : Approve());
When(a.Secret).IsCreated().InNamespace("shop").Alias("leak").Validate(({ Raw, Deny }) => Deny("weak: " + Raw.data.password));`;

const kyverno = (name, evaluation) => ({
  apiVersion: "policies.kyverno.io/v1",
  kind: "ValidatingPolicy",
  metadata: { name },
  spec: {
    evaluation,
    matchConstraints: {
      resourceRules: [
        {
          apiGroups: [""],
          apiVersions: ["v1"],
          operations: ["CREATE"],
          resources: ["namespaces"],
          resourceNames: ["shop"],
        },
      ],
    },
    validations: [{ expression: "false", message: "never" }],
  },
});

const folder = scratchFolder({
  "policies/rules.ts": rules(5),
  "policies/scans.json": kyverno("scans-only", { admission: { enabled: false } }),
  "policies/requests.json": kyverno("requests-only", { background: { enabled: false } }),
});
const API = "/apis/openreports.io/v1alpha1";
const MAPS = "/api/v1/namespaces/shop/configmaps";

describe.skipIf(!hasPrograms())("serve --reports, in audit mode, with the rights that build grants", () => {
  let plane, server, theirs, theirDefinition;
  async function create(path, object) {
    const { status, body } = await plane.request("POST", path, object);
    expect(status, JSON.stringify(body)).toBe(201);
    return body;
  }
  const get = async (path) => (await plane.request("GET", path)).body;
  const sized = (name, size) => create(MAPS, { metadata: { name, labels: { sized: "" } }, data: { size } });
  const ours = async (plural = "reports") =>
    (await get(`${API}/${plural}?labelSelector=app.kubernetes.io/managed-by=pratique`)).items;
  const reportOn = async (name) => (await ours()).find(({ scope }) => scope.name === name);
  const becomes = (name, result) =>
    eventually(`${name} is ${result}`, async () => (await reportOn(name))?.results[0].result === result);
  const scans = () => server.logs.filter(({ msg }) => msg === "scanned for reports");

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await create("/api/v1/namespaces", { metadata: { name: "shop" } });
    const big = await sized("big", "9");
    await sized("small", "1");
    await create(MAPS, { metadata: { name: "unmatched" } });
    await create("/api/v1/namespaces/shop/secrets", { metadata: { name: "db" }, stringData: { password: "hunter2" } });

    // Another tool was here first, with its own edition of one definition.
    const definition = { ...definitionOf(REPORT_KIND), metadata: { name: "reports.openreports.io" } };
    definition.spec.versions[0].additionalPrinterColumns = [];
    theirDefinition = await create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
    await eventually("reports are served", async () => (await get(`${API}/reports`)).items);
    theirs = await create(`${API}/namespaces/shop/reports`, {
      apiVersion: "openreports.io/v1alpha1",
      kind: "Report",
      metadata: { name: big.metadata.uid, labels: { "app.kubernetes.io/managed-by": "kyverno" } },
      results: [{ policy: "theirs", result: "pass" }],
    });

    const flags = ["--policies", "policies", "--reports", "--mode", "audit"];
    const built = await pratique(["build", ...flags, "--image", "example.com/pratique:1"], { cwd: folder.path });
    expect(built.status, built.stderr).toBe(0);
    const applied = await plane.kubectl(["apply", "--server-side", "-f", join(folder.path, "dist/manifests")]);
    expect(applied.status, applied.stderr).toBe(0);
    const { status } = await create("/api/v1/namespaces/pratique-system/serviceaccounts/pratique/token", {});
    const kubeconfig = folder.write(
      "kubeconfig",
      readFileSync(plane.kubeconfig, "utf8").replace(plane.token, status.token),
    );
    // A Lease that is lost on a busy machine would bring a warning and another scan.
    const access = ["--kubeconfig", kubeconfig, "--no-tenants", "--reload-delay-seconds", "0", "--lease-seconds", "30"];
    server = await startServe([...flags, ...access], { cwd: folder.path });
    await server.logged("scanned for reports");
  });

  afterAll(async () => {
    await server?.stop();
    await plane?.stop();
    folder.remove();
  });

  test("keeps a report for each object that a policy judges, owned by that object", async () => {
    const { metadata, ...report } = await reportOn("big");
    const { uid } = (await get(`${MAPS}/big`)).metadata;
    expect(metadata.ownerReferences).toEqual([{ apiVersion: "v1", kind: "ConfigMap", name: "big", uid }]);
    expect(report).toMatchObject({
      scope: { apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name: "big", uid },
      summary: { pass: 0, fail: 1, warn: 0, error: 0, skip: 0 },
      results: [{ source: "pratique", policy: "caps/size", result: "fail", message: "too big" }],
    });
    expect((await ours()).map(({ scope }) => scope.name).sort()).toEqual(["big", "db", "small"]);
    expect((await reportOn("db")).results[0].message).toBe("weak: (masked)");
  });

  test("a ClusterReport has the Kyverno policies that are on for background scans", async () => {
    const [{ scope, results }] = await ours("clusterreports");
    expect([scope.name, results.map(({ policy }) => policy)]).toEqual(["shop", ["scans-only"]]);
  });

  test("the manifests start it with --reports, and let those who can view a namespace read its reports", async () => {
    const { spec } = await get("/apis/apps/v1/namespaces/pratique-system/deployments/pratique");
    expect(spec.template.spec.containers[0].args).toContain("--reports");
    const selector = "labelSelector=rbac.authorization.k8s.io/aggregate-to-view=true";
    const { items } = await get(`/apis/rbac.authorization.k8s.io/v1/clusterroles?${selector}`);
    expect(items.flatMap((role) => role.rules)).toContainEqual({
      apiGroups: ["openreports.io"],
      resources: ["reports"],
      verbs: ["get", "list", "watch"],
    });
  });

  test("scan finds the same, and writes it as a page", async () => {
    const args = ["scan", "--kubeconfig", plane.kubeconfig, "--policies", "policies", "--output", "html"];
    const { status, stdout } = await pratique(args, { cwd: folder.path });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^<!doctype html>[^]*3 findings[^]*ConfigMap shop\/big.*too big/);
  });

  test("follows an object's creation, change and deletion, and puts back a report that is deleted", async () => {
    const made = await sized("new", "1");
    await becomes("new", "pass");
    await plane.request("PUT", `${MAPS}/new`, { ...made, data: { size: "7" } });
    await becomes("new", "fail");
    await plane.request("DELETE", `${API}/namespaces/shop/reports/pratique-${made.metadata.uid}`);
    await becomes("new", "fail");
    await plane.request("DELETE", `${MAPS}/new`);
    await becomes("new", undefined);
  });

  test("after a change of policy, writes only the reports that differ", async () => {
    const [untouched, before] = [await reportOn("small"), scans().length];
    folder.write("policies/rules.ts", rules(100));
    await becomes("big", "pass");
    await eventually("the scan has ended", () => scans().length > before);
    expect(scans()[before].writes).toBe(1);
    expect(await reportOn("small")).toEqual(untouched);
  });

  test("leaves another tool's report and definition as they are, also when it is uninstalled", async () => {
    expect(server.logs.filter(({ msg }) => /incomplete|failed|cannot|could not/.test(msg))).toEqual([]);
    await server.stop();
    expect((await pratique(["uninstall", "--kubeconfig", plane.kubeconfig])).status).toBe(0);
    expect((await get(`${API}/reports`)).items).toEqual([theirs]);
    const { spec } = await get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/reports.openreports.io");
    expect(spec).toEqual(theirDefinition.spec);
  });
});
