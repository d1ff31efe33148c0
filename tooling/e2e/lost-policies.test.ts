import { readFileSync } from "node:fs";
import { parseDocuments } from "@pratique/loader";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createRequest } from "../../packages/core/src/requests.fixture.js";
import { ControlPlane, eventually, freePort, hasPrograms } from "../control-plane/index.js";
import { callHttps, pratique, reviewOf, scratchFolder, startServe } from "./command.fixture.js";

const SECRET = { apiVersion: "v1", kind: "Secret", metadata: { name: "key", namespace: "default" } };

const UNEXPORTED = `import { Capability } from "pratique";
export const kept = new Capability({ name: "kept" });
const gate = new Capability({ name: "gate" });`;

const lateModule = (season) => `import { a, Capability, PeprModule } from "pepr";
const early = process.env.SEASON;
const shop = new Capability({ name: "shop" });
shop.When(a.Secret).IsCreated().Validate((r) => early === "winter" && process.env.SEASON === early ? r.Deny("closed") : r.Approve());
setTimeout(() => new PeprModule({ pepr: { uuid: "shop", env: { SEASON: "${season}" } } }, [shop]), 50);`;

const halfDone = (rest) => `import { a, Capability } from "pratique";
export const c = new Capability({ name: "c" });
c.When(a.Secret).IsCreated().Validate((r) => r.Approve());
const addRest = () => c.When(a.Secret).IsCreated()
  .Validate((r) => r.Deny());
${rest}`;

const SETTINGS = {
  webhookTimeout: 21,
  logLevel: "warn",
  customLabels: { namespace: { mesh: "off" } },
  includedFiles: ["data/prices.csv"],
  additionalWebhooks: [{ namespace: "lenient", failurePolicy: "Ignore" }],
};

const folder = scratchFolder({
  "secret.json": SECRET,
  "lost.ts": UNEXPORTED,
  "lost.test.yaml": {
    policies: ["lost.ts"],
    tests: [{ name: "t", resource: "secret.json", expect: { allowed: true } }],
  },
  "winter.ts": lateModule("winter"),
  "summer.ts": lateModule("summer"),
  "settings.ts": lateModule("winter").replace("uuid:", `...${JSON.stringify(SETTINGS)}, uuid:`),
  "failing.ts": `import { PeprModule } from "pepr";
    Promise.reject(new Error("no settings")).then(() => new PeprModule({}, []));`,
  "hollow.ts": `import { a, Capability } from "pratique";
    export const c = new Capability({ name: "c" });
    Promise.reject(new Error("no settings")).then(() => c.When(a.Secret).IsCreated().Validate((r) => r.Deny()));`,
  "half.ts": halfDone('Promise.reject(new Error("no settings")).then(addRest);'),
  "thrown.ts": halfDone('setTimeout(() => { throw new Error("no settings"); }, 10);'),
  "whole.ts": halfDone('addRest(); Promise.reject(new Error("no matter"));'),
  "background.json": {
    apiVersion: "policies.kyverno.io/v1",
    kind: "ValidatingPolicy",
    metadata: { name: "typed" },
    spec: {
      evaluation: { admission: { enabled: false } },
      matchConstraints: {
        resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["secrets"] }],
      },
      validations: [{ expression: "object.type != 'Opaque'" }],
    },
  },
});
afterAll(() => folder.remove());
const run = (...args) => pratique(args, { cwd: folder.path });
const LOST = { status: 2, stderr: expect.stringContaining('lost.ts:3: the capability "gate" would never run') };

test.each([
  ["check", "secret.json", "--policies", "lost.ts"],
  ["test", "lost.test.yaml"],
  ["build", "--policies", "lost.ts", "--image", "a"],
  ["serve", "--policies", "lost.ts", "--port", "0"],
])("%s refuses a capability that is not exported", async (...args) => {
  expect(await run(...args)).toMatchObject(LOST);
});

test.each(["failing.ts", "hollow.ts"])("%s, whose set-up fails unawaited, is named with the cause", async (file) => {
  const { status, stderr } = await run("check", "secret.json", "--policies", file);
  expect([status, stderr]).toEqual([2, expect.stringMatching(`${file}: failed before .*: no settings`)]);
});

test("set-up that fails halfway is an error, unless every action was added", async () => {
  const check = (file) => run("check", "secret.json", "--policies", file);
  const [half, thrown, whole] = await Promise.all(["half.ts", "thrown.ts", "whole.ts"].map(check));
  for (const { stderr } of [half, thrown])
    expect(stderr).toMatch(/failed before it added the action at .*:5: no settings/);
  expect([half.status, thrown.status, whole.status]).toEqual([2, 2, 1]);
});

test("a server keeps a late module and its env while a reload fails, and then takes the next", async () => {
  const file = folder.write("served/pepr.ts", lateModule("winter"));
  const server = await startServe(["--policies", file], { env: { PRATIQUE_RELOAD_DELAY_SECONDS: "0" } });
  onTestFinished(() => server.stop());
  const address = { port: server.port, ca: readFileSync(server.caFile) };
  const isAllowed = async () =>
    (await callHttps(address, "/validate", reviewOf(createRequest(SECRET)))).body.response.allowed;
  expect(await isAllowed()).toBe(false);

  folder.write("served/pepr.ts", `${lateModule("summer")} new Capability({ name: "extra" });`);
  const { reason } = await server.logged("could not reload the policies; the last good ones keep serving");
  expect([reason, await isAllowed()]).toEqual([expect.stringContaining('"extra" would never run'), false]);

  folder.write("served/pepr.ts", lateModule("summer"));
  await server.logged("reloaded the policies");
  expect(await isAllowed()).toBe(true);
});

test("a Pepr module's settings shape the build", async () => {
  expect(await run("build", "--policies", "settings.ts", "--image", "base:1")).toMatchObject({ status: 0 });
  const read = (name) => readFileSync(`${folder.path}/dist/${name}`, "utf8");
  const documents = await parseDocuments(
    `${read("manifests/1-namespace.yaml")}---\n${read("manifests/3-pratique.yaml")}`,
    "dist",
  );
  const built = Object.fromEntries(documents.map(({ object }) => [object.kind, object]));
  const [{ env, args }] = built.Deployment.spec.template.spec.containers;
  expect(Object.fromEntries(env.map(({ name, value }) => [name, value]))).toMatchObject({
    SEASON: "winter",
    LOG_LEVEL: "warn",
    PRATIQUE_TIMEOUT_SECONDS: "21",
  });
  expect(args).toContain("--namespace-failure-policy=lenient=Ignore");
  expect(built.Namespace.metadata.labels).toMatchObject({ mesh: "off" });
  expect(read("Dockerfile")).toBe('FROM base:1\nCOPY ["data/prices.csv","data/prices.csv"]\n');
});

describe.skipIf(!hasPrograms())("with a cluster", () => {
  let plane;
  beforeAll(async () => {
    plane = await ControlPlane.start();
    expect((await plane.request("POST", "/api/v1/namespaces/default/secrets", SECRET)).status).toBe(201);
  });
  afterAll(() => plane?.stop());
  const scan = (...args) => run("scan", "--kubeconfig", plane.kubeconfig, "--policies", ...args);
  const DENIED = { status: 1, stdout: expect.stringContaining("default/key") };

  test("scan refuses a capability that is not exported", async () => expect(await scan("lost.ts")).toMatchObject(LOST));

  test("scan runs a Kyverno policy that admission leaves out", async () => {
    expect(await scan("background.json")).toMatchObject(DENIED);
    const checked = await run("check", "secret.json", "--policies", "background.json");
    expect(checked).toMatchObject({ status: 0, stderr: expect.stringContaining("runs only in scans") });
  });

  test("scan gives the policies and the baseline each their own env", async () => {
    expect(await scan("winter.ts", "--baseline", "summer.ts")).toMatchObject(DENIED);
  });

  test("a namespace with a failure policy of its own is judged, and is the only one open during an outage", async () => {
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "lenient" } });
    const create = async (namespace) =>
      (await plane.request("POST", `/api/v1/namespaces/${namespace}/secrets?dryRun=All`, { metadata: { name: "new" } }))
        .status;
    const port = await freePort();
    const server = await startServe([
      ...["--policies", `${folder.path}/winter.ts`, "--kubeconfig", plane.kubeconfig, "--no-tenants"],
      ...["--port", `${port}`, "--register", `https://127.0.0.1:${port}`, "--namespace-failure-policy=lenient=Ignore"],
    ]);
    onTestFinished(() => server.stop("SIGKILL"));
    await eventually("a denial", async () => (await create("lenient")) >= 400);
    await server.stop("SIGKILL");
    expect([await create("lenient"), await create("default")]).toEqual([201, 500]);
  });
});
