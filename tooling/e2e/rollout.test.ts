import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createRequest } from "../../packages/core/src/requests.fixture.js";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { callHttps, pratique, pratiqueJson, reviewOf, scratchFolder, startServe } from "./command.fixture.js";
import { Fleet } from "./fleet.fixture.js";

const RULES = `import { a, Capability, K8s, kind } from "pratique";
export const rules = new Capability({ name: "rules", needs: [{ kind: { group: "", version: "v1", kind: "ConfigMap" }, verbs: ["patch", "create"] }] });
const { When } = rules;
const note = (name) => K8s(kind.ConfigMap).Apply({ metadata: { name, namespace: "default" } });
When(a.Pod).IsCreated().Alias("stamp").Mutate((request) => void request.SetLabel("stamped", "yes"));
When(a.Pod).IsCreatedOrUpdated().Alias("no-host-pid").Validate(({ Raw, Approve, Deny }) =>
  Raw.spec.hostPID ? Deny("hostPID is not allowed") : Approve());
When(a.Pod).IsCreated().WithName("noted").Validate(({ Approve }) => note("by-action").then(() => Approve()));
When(a.Pod).IsCreated().WithName("noted").Watch(() => note("by-watch"));`;

const FILES = `export default {
  name: "files",
  mutators: [{
    name: "no-scripts",
    match: { kindRule: { group: "", kind: "ConfigMap", operations: ["CREATE", "UPDATE"] }, filters: { namespaces: ["shop"] } },
    mutate: ({ object }) => (object.data?.script ? [{ action: "deny", message: "no scripts" }] : []),
  }],
};`;

const admission = (kind, spec) => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind,
  metadata: { name: "owner" },
  spec,
});
const OWNER = [
  admission("ValidatingAdmissionPolicy", {
    matchConstraints: {
      resourceRules: [
        { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["configmaps"] },
      ],
    },
    matchConditions: [{ name: "shop", expression: 'request.namespace == "shop"' }],
    validations: [{ expression: "has(object.data.owner)", message: "name an owner" }],
  }),
  admission("ValidatingAdmissionPolicyBinding", { policyName: "owner", validationActions: ["Deny"] }),
];

const exception = (name, spec) => ({
  apiVersion: "pratique.dev/v1alpha1",
  kind: "PolicyException",
  metadata: { name },
  spec: { policies: ["rules/no-host-pid"], reason: "for now", ...spec },
});
const podSpec = { hostPID: true, containers: [{ name: "app", image: "app:1" }] };
const podNamed = (name, labels) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, namespace: "shop", labels },
  spec: podSpec,
});

const folder = scratchFolder({
  "policies/rules.ts": RULES,
  "policies/files.js": FILES,
  "policies/owner.json": { apiVersion: "v1", kind: "List", items: OWNER },
  "audit.json": {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    rules: [{ level: "Metadata", namespaces: ["shop"], verbs: ["create"] }],
  },
  "pod.json": podNamed("agent"),
  "warn.json": exception("trial", { action: "Warn" }),
});
const here = { cwd: folder.path };
const policies = ["--policies", join(folder.path, "policies")];
afterAll(folder.remove);

describe("offline", () => {
  test("check takes an exception from a file, explains it, and can fail on the warning", async () => {
    const args = ["check", "pod.json", ...policies, "--policies", "warn.json", "--explain", "--fail-on", "warn"];
    const { status, stdout } = await pratique(args, here);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^mutated Pod[^]*the exception trial applies \(for now\)/),
    ]);
  });

  test("check --mode audit denies and changes nothing", async () => {
    const { status, results } = await pratiqueJson(["check", "pod.json", ...policies, "--mode", "audit"], here);
    expect([status, results[0].patch]).toEqual([0, []]);
    expect(results[0].audits.map(({ message }) => message)).toEqual([
      "would set metadata.labels.stamped",
      "hostPID is not allowed",
    ]);
  });

  test("serve --mode warn leaves even a CRD's denial to the API server", async () => {
    const schema = { openAPIV3Schema: { type: "object", properties: { size: { type: "integer" } } } };
    const crd = folder.write("crd.json", {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "boxes.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Box", plural: "boxes" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    });
    const server = await startServe(["--policies", crd, "--mode", "warn"]);
    onTestFinished(() => server.stop());
    const box = createRequest({ apiVersion: "example.com/v1", kind: "Box", metadata: { name: "b" }, size: "big" });
    const { body } = await callHttps(
      { port: server.port, ca: readFileSync(server.caFile) },
      "/validate",
      reviewOf(box),
    );
    expect(body.response).toMatchObject({ allowed: true, warnings: [expect.stringContaining("size")] });
  });

  test("a declarative test takes an exception among its policies", async () => {
    const tests = [{ name: "on trial", resource: "pod.json", expect: { allowed: true } }];
    folder.write("trial.test.yaml", { policies: ["policies", "warn.json"], tests });
    const { status, stdout, stderr } = await pratique(["test", "trial.test.yaml"], here);
    expect(status, stdout + stderr).toBe(0);
  });

  test("lint points out the exceptions that can go", async () => {
    const items = [
      exception("needed"),
      exception("misspelt", { policies: ["rules/no-host"] }),
      exception("expired", { expiresAt: "2020-01-01T00:00:00Z" }),
      exception("unneeded", { policies: ["owner"] }),
    ];
    folder.write("lint.yaml", items.map((item) => JSON.stringify(item)).join("\n---\n"));
    const { status, results } = await pratiqueJson(["lint", "lint.yaml", ...policies, "--cluster", "pod.json"], here);
    expect([status, ...results.map(({ problems }) => problems.map(({ message }) => message.slice(0, 15)))]).toEqual([
      0,
      [],
      ["names no policy"],
      ["expired at 2020"],
      ["is no longer ne"],
    ]);
  });
});

describe.skipIf(!hasPrograms())("a rollout on a real API server, with the rights that build grants", () => {
  const PODS = "/api/v1/namespaces/shop/pods";
  const MAPS = "/api/v1/namespaces/shop/configmaps";
  const EXCEPTIONS = "/apis/pratique.dev/v1alpha1/policyexceptions";
  const DEPLOYMENTS = "/apis/apps/v1/namespaces/shop/deployments";
  const MERGE = { "content-type": "application/merge-patch+json" };
  const flags = [...policies, "--reports", "--cluster-policies"];
  let plane, fleet, kubeconfig;

  async function create(path, object) {
    const { status, body } = await plane.request("POST", path, object);
    expect(status, JSON.stringify(body)).toBe(201);
    return body;
  }
  const get = async (path) => (await plane.request("GET", path)).body;
  const tryPod = async (name, labels) =>
    (await plane.request("POST", `${PODS}?dryRun=All`, podNamed(name, labels))).status;
  const podsOf = async (selector) => (await get(`${PODS}?labelSelector=${selector}`)).items;
  const serve = (mode) => Fleet.start(plane, [...flags, "--no-tenants", "--mode", mode], { count: 1, kubeconfig });
  const scan = (...more) => pratique(["scan", "--kubeconfig", plane.kubeconfig, ...policies, ...more], here);
  const audited = (text) =>
    eventually(`${text} in the audit log`, () =>
      readFileSync(join(folder.path, "audit.log"), "utf8").replaceAll("\\", "").match(text),
    );
  const reportOn = async (name) =>
    (await get("/apis/openreports.io/v1alpha1/namespaces/shop/reports")).items?.find(
      ({ scope }) => scope.name === name,
    );
  const reported = (name, result) =>
    eventually(`${name} is reported as ${result}`, async () =>
      (await reportOn(name))?.results.find((one) => one.policy === "rules/no-host-pid" && one.result === result),
    );

  beforeAll(async () => {
    plane = await ControlPlane.start([
      `--audit-policy-file=${join(folder.path, "audit.json")}`,
      `--audit-log-path=${join(folder.path, "audit.log")}`,
    ]);
    await plane.startControllerManager(["deployment", "replicaset", "serviceaccount"]);
    await create("/api/v1/namespaces", { metadata: { name: "shop" } });
    for (const [name, replicas] of [
      ["web", 1],
      ["idle", 0],
    ]) {
      const labels = { app: name };
      await create(DEPLOYMENTS, {
        metadata: { name },
        spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec } },
      });
    }
    await create(MAPS, { metadata: { name: "setup" }, data: { script: "make" } });

    const built = await pratique(["build", ...flags, "--mode", "audit", "--image", "example.com/pratique:1"], here);
    expect(built.status, built.stderr).toBe(0);
    const applied = await plane.kubectl(["apply", "--server-side", "-f", join(folder.path, "dist/manifests")]);
    expect(applied.status, applied.stderr).toBe(0);
    const { status } = await create("/api/v1/namespaces/pratique-system/serviceaccounts/pratique/token", {});
    kubeconfig = folder.write("kubeconfig", readFileSync(plane.kubeconfig, "utf8").replace(plane.token, status.token));
    await eventually("the Deployment's Pod", async () => (await podsOf("app=web")).length > 0);
  }, 120_000);

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
  });

  test("audit: nothing is denied, changed or written, and the violations are logged and reported", async () => {
    const [container] = (await get("/apis/apps/v1/namespaces/pratique-system/deployments/pratique")).spec.template.spec
      .containers;
    expect(container.env).toContainEqual({ name: "PRATIQUE_MODE", value: "audit" });

    fleet = await serve("audit");
    await fleet.registered();
    await eventually("both webhooks to be called", async () => {
      await tryPod("probe");
      return /would set metadata.labels.stamped.*hostPID is not allowed/.test(
        readFileSync(join(folder.path, "audit.log"), "utf8"),
      );
    });
    expect((await create(PODS, podNamed("noted"))).metadata.labels).toBeUndefined();
    await reported("noted", "fail");
    expect((await get("/api/v1/namespaces/default/configmaps")).items).toEqual([]);
  }, 90_000);

  test("audit: an outage fails no request", async () => {
    await fleet.stop();
    expect(await tryPod("meanwhile")).toBe(201);
  });

  test("exceptions: those that a scan writes cover all that it finds, behind a mutator's denial too", async () => {
    const first = await scan("--write-exceptions", "exceptions.yaml");
    expect([first.status, first.stderr]).toEqual([1, expect.stringContaining("wrote 4 exceptions to exceptions.yaml")]);
    const written = readFileSync(join(folder.path, "exceptions.yaml"), "utf8");

    const again = await scan("--policies", "exceptions.yaml", "--write-exceptions", "exceptions.yaml");
    expect([again.status, again.stderr]).toEqual([0, expect.not.stringContaining("PolicyException")]);
    expect(readFileSync(join(folder.path, "exceptions.yaml"), "utf8")).toBe(written);
    const applied = await plane.kubectl(["apply", "-f", join(folder.path, "exceptions.yaml")]);
    expect(applied.status, applied.stderr).toBe(0);
  }, 60_000);

  test("enforce: what ran goes on, and a new violation is denied", async () => {
    fleet = await serve("enforce");
    await eventually("a new violation to be denied", async () => (await tryPod("new", { app: "web" })) === 403);

    const rollout = { spec: { replicas: 1, template: { metadata: { labels: { next: "yes" } } } } };
    for (const name of ["web", "idle"]) await plane.request("PATCH", `${DEPLOYMENTS}/${name}`, rollout, MERGE);
    await eventually("the new Pods", async () => (await podsOf("next=yes,stamped=yes")).length === 2);
    expect((await plane.request("PATCH", `${MAPS}/setup`, { data: { script: "make all" } }, MERGE)).status).toBe(200);
    expect((await plane.request("POST", MAPS, { metadata: { name: "other" }, data: { a: "" } })).status).toBe(422);

    await audited(/validate[\w.-]*\/exceptions":"[^\n]*shop-web-pod-/);
    expect((await reported("noted", "skip")).properties.exceptions).toMatch(/^shop-noted-pod-/);
    expect(await fleet.replicas[0].metrics()).toMatch(
      /^pratique_exception_uses_total\{exception="shop-idle-pod-.*\} [1-9]/m,
    );
    await eventually(
      "the Watch to write",
      async () => (await get("/api/v1/namespaces/default/configmaps/by-watch")).metadata.name,
    );
  }, 90_000);

  test.each([
    ["spec.reason", { reason: undefined }],
    ["spec.expiresAt", { expiresAt: "soon" }],
    ["spec.match.namespaces", { match: { namespaces: ["shop"] } }],
    ["spec.matchConditions[0].expression", { matchConditions: [{ name: "c", expression: "object." }] }],
  ])("an exception with a faulty %s is refused", async (field, spec) => {
    const { status, body } = await plane.request("POST", EXCEPTIONS, exception("faulty", spec));
    expect([status, body.message]).toEqual([422, expect.stringContaining(field)]);
  });

  test("expiry: an exception ends by itself, and a scan says which can go", async () => {
    const expiresAt = new Date(Date.now() + 8000).toISOString();
    await create(
      EXCEPTIONS,
      exception("brief", { expiresAt, match: { objectSelector: { matchLabels: { brief: "" } } } }),
    );
    await eventually("the exception to apply", async () => (await tryPod("late", { brief: "" })) === 201);
    await create(PODS, podNamed("in-time", { brief: "" }));
    await eventually("the exception to expire", async () => (await tryPod("late", { brief: "" })) === 403);
    await expect
      .poll(fleet.replicas[0].metrics, { timeout: 30_000 })
      .toMatch(/^pratique_exception_expiry_seconds\{exception="brief".*\} -/m);
    await reported("in-time", "fail");

    await plane.request("PUT", `${MAPS}/setup`, { metadata: { name: "setup" }, data: { owner: "ada" } });
    const { stderr } = await scan("--cluster-policies");
    expect(stderr.match(/PolicyException .*/g)).toEqual([
      expect.stringContaining("brief expired at"),
      expect.stringMatching(/shop-setup-configmap-\w+ is no longer needed/),
    ]);
    const faults = fleet.replicas[0].logs.filter(
      ({ level, msg, reason }) => level > 30 && /forbidden|policy failed|exception/i.test(`${msg} ${reason}`),
    );
    expect(faults).toEqual([]);
  }, 150_000);
});
