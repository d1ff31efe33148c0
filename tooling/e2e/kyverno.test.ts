import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { widgetDefinition, widget } from "../../packages/cel-policy/src/policies.fixture.js";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { object, Objects, policy, rule } from "./cluster-policies.fixture.js";
import { pratique, pratiqueJson, scratchFolder } from "./command.fixture.js";
import { kubeconfigFor, registerWebhooks, startReplica } from "./replicas.fixture.js";

const matchConstraints = rule("serviceaccounts");
const owner = "string(resource.Get('v1', 'secrets', 'default', 'team').metadata.labels.test)";
const POLICIES = [
  policy("MutatingPolicy", "owner", {
    matchConstraints,
    mutations: [
      {
        patchType: "ApplyConfiguration",
        applyConfiguration: { expression: `Object{metadata: Object.metadata{labels: {'owner': ${owner}}}}` },
      },
    ],
  }),
  policy(
    "NamespacedValidatingPolicy",
    "has-widget",
    {
      matchConstraints,
      validations: [
        {
          expression:
            "resource.List('example.com/v1', 'widgets').items.exists(w, w.metadata.name == object.metadata.name)",
          message: "no widget",
        },
      ],
    },
    "default",
  ),
];
const EXISTING = [object("Secret", "team", "default", "payments"), widget("known", {})];
const account = (name) => object("ServiceAccount", name, "default");
const list = (items) => ({ apiVersion: "v1", kind: "List", items });
const suite = (result) => ({
  policies: ["../policies.json"],
  resources: ["../accounts.json"],
  context: "../context.json",
  results: [{ policy: "has-widget", resources: ["other"], result }],
});

const folder = scratchFolder({
  "policies.json": list(POLICIES),
  "library/policies.json": list(POLICIES),
  "library/.chainsaw-test/ready.json": { ...POLICIES[0], spec: undefined },
  "cluster.json": list(EXISTING),
  "context.json": { spec: { resources: EXISTING } },
  "accounts.json": list([account("known"), account("other")]),
  "right/kyverno-test.yaml": suite("fail"),
  "wrong/kyverno-test.yaml": suite("pass"),
  "broken/kyverno-test.yaml": { ...suite("fail"), policies: ["absent.yaml"] },
});
afterAll(() => folder.remove());
const options = { cwd: folder.path };

test("check answers lookups from --cluster, and takes no test folder for policies", async () => {
  const { results } = await pratiqueJson(
    ["check", "accounts.json", "--policies", "library", "--cluster", "cluster.json"],
    options,
  );
  expect(results).toMatchObject([
    { allowed: true, object: { metadata: { labels: { owner: "payments" } } } },
    { allowed: false, denials: [{ policy: "default/has-widget", message: "no widget" }] },
  ]);
});

test("test ends with the status of its worst suite", async () => {
  const runs = await Promise.all(["right", "wrong", "."].map((path) => pratique(["test", path], options)));
  expect(runs.map(({ status }) => status)).toEqual([0, 1, 2]);
  expect(runs[2].stdout).toContain("3 tests: 1 passed, 2 failed");
});

describe.skipIf(!hasPrograms())("in a cluster, with the rights that build grants", () => {
  const as = "system:serviceaccount:pratique-system:pratique";
  let plane, api, replica;

  beforeAll(async () => {
    const building = pratique(["build", "--policies", "policies.json", "--image", "pratique:test"], options);
    plane = await ControlPlane.start();
    api = new Objects(plane);
    expect(await building).toMatchObject({ status: 0 });
    expect(await plane.kubectl(["apply", "--server-side", "-f", join(folder.path, "dist/manifests")])).toMatchObject({
      status: 0,
    });
    await api.create(widgetDefinition(), EXISTING[0]);
    await eventually("widgets", async () => (await api.post(EXISTING[1])).status === 201);
    const kubeconfig = folder.write("kubeconfig", kubeconfigFor(plane, { as }));
    replica = await startReplica(["--policies", "policies.json", "--kubeconfig", kubeconfig, "--no-tenants"], options);
    await replica.ready();
    await registerWebhooks(plane, replica, "default", ["serviceaccounts"]);
  });
  afterAll(async () => {
    await replica?.stop();
    await plane.stop();
  });

  test("the policies read what they name, and the account can read no more", async () => {
    const create = async (name) => (await api.post(account(name), "?dryRun=All")).body;
    await expect.poll(async () => (await create("other")).message, { timeout: 30_000 }).toContain("no widget");
    await expect
      .poll(async () => (await create("known")).metadata.labels, { timeout: 30_000 })
      .toEqual({ owner: "payments" });
    const statusOf = async (path) => (await plane.request("GET", path, undefined, { "impersonate-user": as })).status;
    expect(await statusOf("/api/v1/namespaces/default/secrets/other")).toBe(403);
    expect(await statusOf("/apis/example.com/v1/widgets")).toBe(403);
  });
});
