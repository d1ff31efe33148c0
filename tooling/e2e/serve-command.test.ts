import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createRequest, pod } from "../../packages/core/src/requests.fixture.js";
import { eventually } from "../control-plane/index.js";
import {
  callHttps,
  examples,
  pratique,
  reviewOf,
  root,
  scratchFolder,
  startNode,
  startServe,
} from "./command.fixture.js";

const folder = scratchFolder({
  "deny.mjs": `export default { name: "deny", validators: [{
    name: "prod",
    match: { namespaceSelector: { matchLabels: { env: "prod" } } },
    validate() {
      setTimeout(() => { throw new Error("stray"); });
      return [{ action: "deny", message: "closed" }];
    },
  }] };`,
  "cluster.json": ["shop", "lab"]
    .map((name) => JSON.stringify({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels: { env: "prod" } } }))
    .join("\n"),
});
afterAll(folder.remove);
const cwd = folder.path;

async function issueFiles(prefix) {
  const authority = await issueAuthority();
  const { cert, key } = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
  return {
    ca: authority.cert,
    certFile: folder.write(`${prefix}.crt`, cert),
    keyFile: folder.write(`${prefix}.key`, key),
  };
}

const verdictIn = async (target, namespace) =>
  (await callHttps(target, "/validate", reviewOf(createRequest(pod({ namespace }))))).body.response.allowed;

test("takes its options from variables, outlives bad input and stray errors, and drains on SIGTERM", async () => {
  const env = {
    PRATIQUE_POLICIES: "deny.mjs",
    PRATIQUE_CLUSTER: "cluster.json",
    PRATIQUE_IGNORE_NAMESPACE: "lab, other",
    PRATIQUE_METRICS_PORT: "0",
    PRATIQUE_DRAIN_SECONDS: "6",
    PRATIQUE_HOST: "tcp://set-by-the-kubelet",
  };
  const server = await startServe([], { cwd, env });
  onTestFinished(() => server.stop("SIGKILL"));
  const target = { port: server.port, ca: readFileSync(server.caFile) };

  expect((await callHttps(target, "/validate", "{ not json")).status).toBe(400);
  expect(await Promise.all(["shop", "lab", "dev"].map((name) => verdictIn(target, name)))).toEqual([false, true, true]);
  expect(await server.logged("an error that nothing caught")).toMatchObject({ reason: "Error", at: expect.any(Array) });
  const metrics = await (await fetch(`http://127.0.0.1:${server.metricsPort}/metrics`)).text();
  expect(metrics).toContain('pratique_admission_findings_total{policy="prod",action="deny"} 1');

  const exit = once(server.child, "exit");
  server.child.kill("SIGTERM");
  await server.logged("stopping");
  expect(await Promise.all([callHttps(target, "/readyz"), verdictIn(target, "shop")])).toMatchObject([
    { status: 503 },
    false,
  ]);
  expect(await exit).toEqual([0, null]);
});

test("follows its certificate files", async () => {
  const { ca, certFile, keyFile } = await issueFiles("serve");
  const { port, stop } = await startServe(["--policies", "deny.mjs", "--tls-cert", certFile, "--tls-key", keyFile], {
    cwd,
  });
  onTestFinished(() => stop());
  expect((await callHttps({ port, ca }, "/healthz")).status).toBe(200);
  const renewed = await issueFiles("serve");
  await eventually("the new certificate", () => callHttps({ port, ca: renewed.ca }, "/healthz"));
  await expect(callHttps({ port, ca }, "/healthz")).rejects.toThrow(/verify|signature/);
});

test.each([
  [["--tls-cert", "x.crt"], {}, "--tls-cert and --tls-key go together"],
  [["--tls-cert", "x.crt", "--tls-key", "x.key"], {}, "cannot read x.crt"],
  [["--port", "http"], {}, "It must be from 0 to 65535"],
  [[], { PRATIQUE_ON_ERROR: "allow" }, "PRATIQUE_ON_ERROR=allow is invalid"],
  [[], { PRATIQUE_STATUS_ANNOTATIONS: "nope" }, "It must be true or false"],
])("does not start with %j %j", async (args, env, message) => {
  const result = await pratique(["serve", "--policies", "deny.mjs", ...args], { cwd, env });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("the example of a custom server admits, denies and serves its own route", async () => {
  const { ca, certFile, keyFile } = await issueFiles("custom");
  const jiti = join(root, "node_modules/jiti/lib/jiti-cli.mjs");
  const server = startNode([jiti, join(examples, "custom-server/server.ts"), certFile, keyFile, "0"]);
  onTestFinished(() => server.stop());
  const target = { port: (await server.logged("listening")).address.port, ca };
  const review = reviewOf(
    createRequest({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c", namespace: "shop" } }),
  );

  const { patch } = (await callHttps(target, "/mutate", review)).body.response;
  expect(JSON.parse(atob(patch))[0].value).toMatchObject({ "example.com/created-by": "ada" });
  expect((await callHttps(target, "/validate", review)).body.response.status.message).toBe(
    "owners/validate-1: set the label team",
  );
  expect((await callHttps(target, "/plugins")).body).toBe("owners");
});
