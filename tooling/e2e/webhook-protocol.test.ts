import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { issueAuthority, issueServingCertificate, joinBundle } from "@pratique/tls";
import { startWebhookServer } from "@pratique/webhook";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";
const THINGS = "/apis/example.com/v1/things";
const NAMES = ["127.0.0.1", "hook.default.svc"];

const allow = () => ({ findings: [] });
const finding = (action, policy, message, more = {}) => ({ policy, action, message, ...more });
const configMap = (name, data = {}) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
const thing = (name, spec) => ({ apiVersion: "example.com/v1", kind: "Thing", metadata: { name }, spec });
const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });

// Every webhook here has failurePolicy Ignore, so a response that the API server cannot use shows as an admission.
describe.skipIf(!hasPrograms())("the webhook, called by a real API server", () => {
  let folder, plane, authority, keyPair, server, mutate, validate;
  let registrations = 0;
  const admitter = { mutate: (...call) => mutate(...call), validate: (...call) => validate(...call) };
  const tryCreate = (object) => plane.request("POST", `${CONFIG_MAPS}?dryRun=All`, object);

  async function start(options = {}) {
    const started = await startWebhookServer({ admitter, keyPair, port: 0, ...options });
    onTestFinished(() => started.close());
    return started;
  }

  /** Resolves once both configurations are in force, which a request that only this round matches shows. */
  async function register({ port = server.port, service = false, ca = authority.cert, ...more } = {}) {
    const mark = `round-${++registrations}`;
    const [before, phases] = [{ mutate, validate }, new Set()];
    for (const [kind, phase] of [
      ["Mutating", "mutate"],
      ["Validating", "validate"],
    ]) {
      const target = service
        ? { service: { namespace: "default", name: "hook", port, path: `/${phase}` } }
        : { url: `https://127.0.0.1:${port}/${phase}` };
      const webhook = {
        name: "hook.example.com",
        clientConfig: { ...target, caBundle: Buffer.from(ca).toString("base64") },
        rules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["configmaps", "things"] }],
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "default" } },
        matchConditions: [
          { name: "mark", expression: `!request.name.startsWith("round-") || request.name == "${mark}"` },
        ],
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        failurePolicy: "Ignore",
        timeoutSeconds: 30,
        ...more,
      };
      const { status, body } = await plane.request(
        "PATCH",
        `/apis/admissionregistration.k8s.io/v1/${kind.toLowerCase()}webhookconfigurations/hook?fieldManager=test`,
        {
          apiVersion: "admissionregistration.k8s.io/v1",
          kind: `${kind}WebhookConfiguration`,
          metadata: { name: "hook" },
          webhooks: [webhook],
        },
        { "content-type": "application/apply-patch+yaml" },
      );
      expect(status, body.message).toBeLessThan(300);
    }
    mutate = () => (phases.add("mutate"), allow());
    validate = () => (phases.add("validate"), allow());
    await eventually("both webhooks", async () => (await tryCreate(configMap(mark))) && phases.size === 2);
    ({ mutate, validate } = before);
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "pratique-audit-"));
    const rules = [{ level: "Metadata", resources: [{ resources: ["configmaps"], resourceNames: ["audited"] }] }];
    writeFileSync(
      join(folder, "policy.json"),
      JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", rules }),
    );
    plane = await ControlPlane.start([
      `--audit-policy-file=${join(folder, "policy.json")}`,
      `--audit-log-path=${join(folder, "audit.log")}`,
    ]);
    authority = await issueAuthority();
    keyPair = await issueServingCertificate(authority, { names: NAMES });
    server = await startWebhookServer({ admitter, keyPair, port: 0 });
    await plane.request("POST", "/api/v1/namespaces/default/services", {
      metadata: { name: "hook" },
      spec: { type: "ExternalName", externalName: "localhost" },
    });
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    await plane.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
      metadata: { name: "things.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Thing", plural: "things" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    });
    await eventually("the CRD", async () => (await plane.request("GET", THINGS)).status === 200);
  });

  afterAll(async () => {
    await server?.close();
    await plane?.stop();
    rmSync(folder, { recursive: true });
  });

  beforeEach(async () => {
    mutate = validate = allow;
    await register();
  });

  test.each([{ service: false }, { service: true }])("patches and denies (by Service: $service)", async (target) => {
    await register(target);
    mutate = () => ({ findings: [], patch: [{ op: "add", path: "/data/team", value: "shop" }] });
    expect((await tryCreate(configMap("a", { a: "1" }))).body.data).toEqual({ a: "1", team: "shop" });

    validate = () => ({
      findings: [finding("deny", "size", "is big", { field: "data.a" }), finding("deny", "b", "no")],
    });
    expect((await tryCreate(configMap("a", { a: "1" }))).body).toMatchObject({
      code: 403,
      reason: "Forbidden",
      message: 'admission webhook "hook.example.com" denied the request: size: data.a: is big; b: no',
    });
  });

  test("a denial's code reaches the client, and kubectl prints the reason", async () => {
    for (const [code, want] of [
      [422, 422],
      ["409", 409],
      [429, 429],
      [503, 503],
      [1000, 403],
      [200, 403],
    ]) {
      validate = () => ({ findings: [finding("deny", "rule", "the reason", { code })] });
      expect((await tryCreate(configMap("a"))).status).toBe(want);
    }
    validate = () => ({ findings: [finding("deny", "rule", "the reason", { code: 422 })] });
    const { stderr } = await plane.kubectl(["create", "--validate=false", "-f-"], JSON.stringify(configMap("a")));
    expect(stderr).toContain("rule: the reason");
  });

  test("no warning is lost unsaid, also beside a denial", async () => {
    const flood = Array.from({ length: 30 }, (_, index) => finding("warn", `p${index}`, "ż".repeat(300)));
    const odd = [finding("warn", "lines", "one\n\ttwo\u001b\u0085"), finding("warn", "empty", "")];
    validate = () => ({ findings: [...odd, ...flood, finding("deny", "rule", "no")] });
    const { status, warnings } = await tryCreate(configMap("a"));
    expect([status, warnings.length]).toEqual([403, 18]);
    expect(warnings.slice(0, 2)).toEqual(["lines: one two", "empty: no reason given"]);
    expect(warnings.at(-1)).toBe("15 more warnings were left out");
  });

  test("audit findings reach the audit log, whatever the policy's name", async () => {
    const policy = `team/a rule with a ${"long ".repeat(20)}name`;
    validate = () => ({ findings: [finding("audit", policy, 42)] });
    expect((await tryCreate(configMap("audited"))).status).toBe(201);
    await plane.request("POST", CONFIG_MAPS, configMap("audited"));
    await plane.request("DELETE", `${CONFIG_MAPS}/audited`);
    const value = await eventually(
      "the audit event",
      () =>
        readFileSync(join(folder, "audit.log"), "utf8")
          .split("\n")
          .filter(Boolean)
          .flatMap((line) => Object.entries(JSON.parse(line).annotations ?? {}))
          .find(([key]) => key.startsWith("hook.example.com/team_a_rule"))?.[1],
    );
    expect(JSON.parse(value)).toEqual([{ policy, message: "42" }]);
  });

  test("a patch that is offered on DELETE or while validating does no harm", async () => {
    await plane.request("POST", CONFIG_MAPS, configMap("brief"));
    mutate = validate = () => ({
      findings: [finding("warn", "rule", "seen")],
      patch: [{ op: "add", path: "/data", value: {} }],
    });
    expect(await plane.request("DELETE", `${CONFIG_MAPS}/brief`)).toMatchObject({
      status: 200,
      warnings: ["rule: seen"],
    });
    mutate = allow;
    expect((await tryCreate(configMap("a"))).warnings).toEqual(["rule: seen"]);
  });

  test("an update that arrives as 12 MB is judged, and is denied where the limit is lower", async () => {
    const page = (end) => configMap("page", { html: "<".repeat(1_000_000) + end });
    await plane.request("POST", CONFIG_MAPS, page("1"));
    const update = async () => (await plane.request("PUT", `${CONFIG_MAPS}/page`, page("2"))).body;
    validate = ({ object, oldObject }) => ({
      findings: [finding("deny", "size", `${oldObject.data.html.length} to ${object.data.html.length}`)],
    });
    expect((await update()).message).toContain("size: 1000001 to 1000001");

    await register({ port: (await start({ maxBodyBytes: 2 ** 20 })).port });
    expect(await update()).toMatchObject({ code: 413, message: expect.stringContaining("larger than 1 MiB") });
  });

  test("a call that is shed is sent again", async () => {
    const small = await start({ maxBodyBytes: 2 ** 20, maxHeldBytes: 2 ** 21 });
    await register({ port: small.port });
    const shed = async () => /overloaded"} [1-9]/.test(await small.registry.metrics());
    validate = async () =>
      (await eventually("a shed call", shed, 25_000)) && { findings: [finding("deny", "a", "no")] };
    const replies = await Promise.all(["a", "b"].map((name) => tryCreate(configMap(name, { a: "x".repeat(900_000) }))));
    expect(replies.map(({ status }) => status)).toEqual([403, 403]);
  });

  test("big integers and __proto__ are stored whole through a patch, and deep nesting is denied", async () => {
    const spec = Object.fromEntries([
      ["id", 9_007_199_254_740_993n],
      ["__proto__", { a: 1 }],
    ]);
    mutate = ({ object }) => ({ findings: [], patch: [{ op: "add", path: "/copy", value: object.spec }] });
    const { body } = await plane.request("POST", THINGS, thing("exact", spec));
    expect(Object.entries(body.copy).sort()).toEqual(Object.entries(spec).sort());

    mutate = allow;
    expect((await plane.request("POST", THINGS, thing("deep", nested(250)))).status).toBe(201);
    expect((await plane.request("POST", THINGS, thing("deeper", nested(300)))).body).toMatchObject({
      code: 400,
      message: expect.stringContaining("nested more than 256 levels deep"),
    });
  });

  test("an admitter that throws or hangs denies before the API server gives up", async () => {
    validate = () => JSON.parse("{");
    expect((await tryCreate(configMap("a"))).body.message).toContain("pratique: the policies could not be run");
    await register({ timeoutSeconds: 2 });
    validate = () => new Promise(() => undefined);
    expect((await tryCreate(configMap("a"))).body.message).toContain("the policies gave no verdict within 900 ms");
  });

  test("a CA is rotated in order, between CAs with one subject", async () => {
    const { port, setKeyPair } = await start();
    const next = await issueAuthority();
    await register({ port, service: true, ca: joinBundle([next.cert, authority.cert]) });
    setKeyPair(await issueServingCertificate(next, { names: ["hook.default.svc.cluster.local"] }));
    // A changed bundle makes the API server connect afresh.
    await register({ port, service: true, ca: joinBundle([authority.cert, next.cert]) });
    await register({ port, service: true, ca: next.cert });
    validate = () => ({ findings: [finding("deny", "rule", "no")] });
    expect((await tryCreate(configMap("a"))).status).toBe(403);
  });

  test("a replica drains under load without losing a call", async () => {
    const [old, fresh] = [await start(), await start()];
    let ready = old;
    const balancer = createServer((caller) => {
      const replica = connect(ready.port, "127.0.0.1").on("error", () => caller.destroy());
      caller.on("error", () => replica.destroy());
      caller.pipe(replica).pipe(caller);
    }).listen(0, "127.0.0.1");
    onTestFinished(() => balancer.close());
    await once(balancer, "listening");
    await register({ port: balancer.address().port, service: true });

    validate = () => ({ findings: [finding("deny", "rule", "no")] });
    const statuses = [];
    let stopAt = Infinity;
    const load = Array.from({ length: 4 }, async () => {
      while (statuses.length < stopAt) statuses.push((await tryCreate(configMap("a"))).status);
    });
    await eventually("some load", () => statuses.length > 20);
    const drained = old.drain({ graceMs: 2000 });
    ready = fresh;
    await drained;
    stopAt = statuses.length + 20;
    await Promise.all(load);
    expect(new Set(statuses)).toEqual(new Set([403]));
  });
});
