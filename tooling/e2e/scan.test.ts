import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { STORE_DEFINITION, storeName } from "../../packages/capability/src/store/resource.js";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { pratique, scratchFolder } from "./command.fixture.js";

const capability = (body) => `import { a, Capability, K8s } from "pratique";
const needs = [{ kind: { group: "", version: "v1", kind: "ConfigMap" }, verbs: ["get", "create"] }];
export const caps = new Capability({ name: "caps", needs });
const { When, Store } = caps;
${body}`;

const sizeLimit = (most) => `
When(a.ConfigMap).IsCreated().InNamespace("shop", "lab").Alias("size").Validate(({ Raw, Approve, Deny }) =>
  Number(Raw.data.size) > ${most} ? Deny("too big") : Approve());`;

const folder = scratchFolder({
  "old.ts": capability(sizeLimit(599)),
  "new.ts": capability(`${sizeLimit(597)}
When(a.ConfigMap).IsCreated().WithName("c1").Alias("stamp").Mutate(({ SetLabel }) => SetLabel("seen", "yes"));
When(a.Secret).IsCreated().Alias("leak").Validate(({ Raw, Deny }) => Deny("weak: " + Raw.data.password));`),
  "writer.ts": capability(`
const attempt = (write) => async ({ Approve }) => Approve([await Promise.resolve().then(write).then(() => "written", (error) => error.message)]);
When(a.Secret).IsCreated().Validate(attempt(() => K8s(a.ConfigMap).Create({ metadata: { name: "made", namespace: "shop" } })));
When(a.Secret).IsCreated().Validate(attempt(() => Store.setItemAndWait("key", "changed")));
When(a.Secret).IsCreated().Validate(async ({ Approve }) => Approve([Store.getItem("key"), (await K8s(a.ConfigMap).InNamespace("shop").Get("c7")).data.size]));`),
  "talker.ts": capability(`
When(a.Secret).IsCreated().Validate(({ Raw, Approve }, log) => (log.warn("own " + Raw.data.password), Approve()));
When(a.ConfigMap).IsCreated().WithName("c1").Mutate(async () => {
  throw new Error("read " + (await K8s(a.Secret).InNamespace("shop").Get("db")).data.password);
});`),
  "tenant.json": {
    apiVersion: "pratique.dev/v1alpha1",
    kind: "Tenant",
    metadata: { name: "shop" },
    spec: {
      ingressOptions: { hostnameCollisionScope: "Tenant" },
      rules: [{ quota: [{ name: "full", hard: { "count/ingresses.networking.k8s.io": "3" } }] }],
    },
  },
});

describe.skipIf(!hasPrograms())("pratique scan", () => {
  let plane;
  const create = async (path, object) => expect((await plane.request("POST", path, object)).status).toBe(201);
  const scan = (...args) => pratique(["scan", "--kubeconfig", plane.kubeconfig, ...args], { cwd: folder.path });
  const scanJson = async (...args) => {
    const { status, stdout, stderr } = await scan(...args, "--output", "json");
    expect(stderr).toBe(`notice: scanning ${plane.url} (context "test" in ${plane.kubeconfig})\n`);
    return { status, ...JSON.parse(stdout) };
  };

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await create("/api/v1/namespaces", { metadata: { name: "shop", labels: { "pratique.dev/tenant": "shop" } } });
    for (const name of ["lab", "pratique-system"]) await create("/api/v1/namespaces", { metadata: { name } });
    // More than one page.
    for (let first = 1; first <= 600; first += 20) {
      const sizes = Array.from({ length: 20 }, (_, i) => first + i);
      await Promise.all(
        sizes.map((size) =>
          create(`/api/v1/namespaces/${size === 599 ? "lab" : "shop"}/configmaps`, {
            metadata: { name: `c${size}` },
            data: { size: String(size) },
          }),
        ),
      );
    }
    await create("/api/v1/namespaces/shop/secrets", { metadata: { name: "db" }, stringData: { password: "hunter2" } });
    for (const [name, host] of [
      ["alone", "a"],
      ["first", "b"],
      ["second", "b"],
    ]) {
      const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name: "web", port: { number: 80 } } } }];
      const spec = { rules: [{ host: `${host}.example.com`, http: { paths } }] };
      await create("/apis/networking.k8s.io/v1/namespaces/shop/ingresses", { metadata: { name }, spec });
    }
  });

  afterAll(async () => {
    await plane?.stop();
    folder.remove();
  });

  test("tells what would be denied or changed, by policy and by namespace, and masks Secrets", async () => {
    const { status, stdout } = await scan("--policies", "new.ts", "--ignore-namespace", "kube-system");
    expect(status).toBe(1);
    expect(stdout).toContain("changed ConfigMap shop/c1\n  patch caps/stamp: add /metadata/labels\n");
    expect(stdout).toContain("denied  Secret shop/db\n  deny  caps/leak: weak: (masked)\n");
    expect(stdout.slice(stdout.indexOf(" Denied"))).toBe(` Denied  Changed  Flagged  Policy
      3        0        0  caps/size
      1        0        0  caps/leak
      0        1        0  caps/stamp

 Denied  Changed  Flagged  Namespace
      3        1        0  shop
      1        0        0  lab

601 objects scanned: 4 would be denied, 1 changed, 0 flagged
`);
  });

  test("masks a Secret's value in the log, and in what is said of another object", async () => {
    const { stdout, stderr } = await scan("--policies", "talker.ts");
    expect(stdout).toContain("Action failed: read (masked)");
    expect(stderr).toMatch(/read \(masked\).*own \(masked\)/s);
  });

  test("with a baseline, shows only the verdicts that differ", async () => {
    const { status, results } = await scanJson("--policies", "old.ts", "--baseline", "new.ts");
    expect(results.map(({ resource, allowed, baseline }) => [resource.name, baseline.allowed, allowed])).toEqual([
      ["c599", false, true],
      ["c1", true, true],
      ["c598", false, true],
      ["db", false, true],
    ]);
    expect([status, JSON.stringify(results).includes("hunter2")]).toEqual([0, false]);
  });

  test("an object neither collides with itself nor counts twice against a full quota", async () => {
    const { results } = await scanJson("--policies", "tenant.json");
    expect(results.map(({ resource, denials }) => [resource.name, ...denials.map(({ message }) => message)])).toEqual([
      ["first", expect.stringContaining("second")],
      ["second", expect.stringContaining("first")],
    ]);
  });

  test("policies read the cluster and the Store, and their writes are refused", async () => {
    await create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", STORE_DEFINITION);
    const metadata = { name: storeName({ owner: "pratique", capability: "caps", purpose: "store" }) };
    const store = { apiVersion: "pratique.dev/v1", kind: "PratiqueStore", metadata, data: { key: "stored" } };
    const stores = "/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores";
    await eventually("the Store", async () => (await plane.request("POST", stores, store)).status === 201);

    const { results } = await scanJson("--policies", "writer.ts");
    expect(results[0].warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining("refused, since a scan is read-only"),
      "this write to the Store is refused, since a scan is read-only",
      "stored",
      "7",
    ]);
    expect((await plane.request("GET", "/api/v1/namespaces/shop/configmaps/made")).status).toBe(404);
  });

  test("what it may not read is named, and is no pass", async () => {
    const config = JSON.parse((await plane.kubectl(["config", "view", "--raw", "-o", "json"])).stdout);
    await plane.kubectl(["create", "serviceaccount", "nobody"]);
    config.users[0].user.token = (await plane.kubectl(["create", "token", "nobody"])).stdout.trim();
    const result = await pratique(
      ["scan", "--kubeconfig", folder.write("nobody.json", config), "--policies", "old.ts"],
      { cwd: folder.path },
    );
    expect(result).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/the scan is incomplete.*\n {2}configmaps: .*forbidden/),
    });
  });
});
