import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseDocuments } from "@pratique/loader";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createRequest } from "../../packages/core/src/requests.fixture.js";
import { ControlPlane, eventually, findTool, hasPrograms, run } from "../control-plane/index.js";
import { callHttps, examples, pratique, reviewOf, root, scratchFolder, startNode } from "./command.fixture.js";
import { startReplica } from "./replicas.fixture.js";

const scratch = scratchFolder();
afterAll(scratch.remove);

test("the example of a server with a pool ends a regular expression that backtracks", async () => {
  const authority = await issueAuthority();
  const { cert, key } = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
  const script = [join(root, "node_modules/jiti/lib/jiti-cli.mjs"), join(examples, "worker-pool/server.ts")];
  const files = [scratch.write("tls.crt", cert), scratch.write("tls.key", key)];
  const server = startNode([...script, ...files, "0"], { env: { NAME_PATTERN: "^(a+)+$" } });
  onTestFinished(() => server.stop());
  const target = { port: (await server.logged("listening")).port, ca: authority.cert };
  const create = async (name, seconds) => {
    const request = createRequest({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "shop" } });
    return (await callHttps(target, `/validate?timeout=${seconds}s`, reviewOf(request))).body.response;
  };
  expect((await create(`${"a".repeat(60)}!`, 3)).status.message).toMatch(/^names\/validate-1: .*, and was ended$/);
  expect(await create("aaa", 30)).toMatchObject({ allowed: true });
});

test("build and the chart give the controllers a Deployment of their own, to which no Service leads", async () => {
  const args = ["build", "--tenants", "--image", "example.com/pratique:1", "--role", "admission", "--workers", "4"];
  expect(await pratique(args, { cwd: scratch.path })).toMatchObject({ status: 0 });
  async function deploymentsIn({ stdout }) {
    const objects = (await parseDocuments(stdout, "output")).map(({ object }) => object);
    const { selector } = objects.find(({ kind }) => kind === "Service").spec;
    return objects
      .filter(({ kind }) => kind === "Deployment")
      .map(({ metadata, spec: { template } }) => {
        const env = Object.fromEntries(template.spec.containers[0].env.map(({ name, value }) => [name, value]));
        const isServed = Object.entries(selector).every(([label, value]) => template.metadata.labels[label] === value);
        return [metadata.name, env.PRATIQUE_ROLE, env.PRATIQUE_WORKERS, isServed];
      })
      .sort();
  }
  const split = [
    ["pratique", "admission", "4", true],
    ["pratique-controllers", "controllers", "4", false],
  ];
  expect(await deploymentsIn(await run("cat", [join(scratch.path, "dist/manifests/3-pratique.yaml")]))).toEqual(split);

  const helm = findTool("helm");
  if (!helm) return;
  const template = (...more) =>
    run(helm, ["template", join(scratch.path, "dist/chart"), ...more], { env: { KUBECONFIG: "/dev/null" } });
  expect(await deploymentsIn(await template())).toEqual(split);
  expect(await deploymentsIn(await template("--set", "role=all"))).toEqual([["pratique", "all", "4", true]]);
  expect((await template("--set", "role=controllers")).stderr).toContain("role must be all, or admission");
});

const policy = (edition) => `
  import { a, Capability, K8s, Log } from "pratique";
  const block = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  export const guard = new Capability({ name: "guard", store: false });
  guard.When(a.ConfigMap).IsCreated().Validate((request) => {
    if (request.Raw.metadata.name === "block") block();
    return request.Approve(["${edition}"]);
  });
  guard.When(a.Secret).IsCreated().InNamespace("default").Alias("secrets").Watch(({ metadata }) => {
    Log.info("watched " + metadata.name);
    if (metadata.name === "block") block();
  });
  await K8s(a.ServiceAccount).InNamespace("default").Watch((o) => Log.info("${edition} saw " + o.metadata.name)).start();`;

describe.skipIf(!hasPrograms())("pratique serve, with worker threads and a real API server", () => {
  let plane;
  beforeAll(async () => void (plane = await ControlPlane.start()));
  afterAll(() => plane.stop());

  async function start(id, ...more) {
    // Writing it again for a second replica would reload the first.
    const file = join(scratch.path, `${id}.ts`);
    if (!existsSync(file)) scratch.write(`${id}.ts`, policy("one"));
    const timing = ["--lease-seconds", "5", "--reload-delay-seconds", "0"];
    const args = ["--policies", file, "--kubeconfig", plane.kubeconfig, "--no-tenants", "--id", id, ...timing];
    const replica = await startReplica([...args, ...more], { env: { TMPDIR: scratch.path } });
    onTestFinished(() => replica.stop("SIGKILL"));
    await replica.ready();
    return { ...replica, count: (text) => replica.logs.filter(({ msg }) => msg === text).length };
  }
  const create = (resource, name) =>
    plane.request("POST", `/api/v1/namespaces/default/${resource}`, { metadata: { name } });
  const editionOf = async (replica) => (await replica.validate("ordinary")).warnings[0].split(" ").at(-1);

  test("all threads share one watch, a replacement has the last good policies, and a reload ends the old", async () => {
    const replica = await start("reloaded", "--role", "admission");
    await expect
      .poll(async () => (await plane.request("GET", "/metrics")).body)
      .toMatch(/^apiserver_longrunning_requests\{.*"serviceaccounts",scope="namespace".*"WATCH".*\} 1$/m);

    scratch.write("reloaded.ts", `${policy("two")} export const = broken;`);
    await replica.logged("could not reload the policies; the last good ones keep serving");
    const request = createRequest({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "block" } });
    for (const restarts of [1, 2]) {
      const { status } = (await callHttps(replica, "/validate?timeout=6s", reviewOf(request))).body.response;
      expect(status.message).toMatch(/^guard\/validate-1: .*, and was ended$/);
      expect(await replica.metrics()).toContain(`restarts_total{thread="evaluator",cause="blocked"} ${restarts}`);
      await eventually("a replacement", async () => /state="working"\} [23]/.test(await replica.metrics()));
    }
    expect(await editionOf(replica)).toBe("one");

    scratch.write("reloaded.ts", policy("two"));
    await replica.logged("reloaded the policies");
    expect(await editionOf(replica)).toBe("two");
    for (const name of ["first", "second"]) {
      await create("serviceaccounts", name);
      await eventually("the new watches", () => replica.count(`two saw ${name}`) === 2);
    }
    expect(replica.count("one saw second")).toBe(0);
    expect((await plane.request("GET", "/apis/coordination.k8s.io/v1/leases")).body.items).not.toContainEqual(
      expect.objectContaining({ metadata: expect.objectContaining({ name: "reloaded-leader" }) }),
    );
  });

  test("a Watch that never returns delays no admission, and its replica gives up the Lease", async () => {
    const leader = await start("spinning");
    await eventually("a leader", leader.isLeader);
    const standby = await start("spinning", "--role", "controllers");
    expect((await standby.validate("ordinary")).status.message).toContain("runs only the controllers");

    await create("secrets", "block");
    await leader.logged("watched block");
    expect(await editionOf(leader)).toBe("one");
    await plane.request("DELETE", "/api/v1/namespaces/default/secrets/block");
    expect(await leader.logged("lost a worker thread")).toMatchObject({
      thread: "controllers",
      policy: "guard/secrets",
    });
    await leader.logged("the leader's work failed; standing down");
    await leader.stop("SIGTERM");
    await create("secrets", "later");
    await standby.logged("watched later");
  });
});
