import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { createHost, systemClock } from "@pratique/core";
import { HttpKubeClient, loadKubeconfig } from "@pratique/kube";
import { Registration } from "@pratique/registration";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { SharedInformers } from "@pratique/watch-queue";
import { startWebhookServer } from "@pratique/webhook";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { callHttps, examples, scratchFolder, startServe } from "./command.fixture.js";
import { CONFIGURATIONS } from "./fleet.fixture.js";

const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const DAY_MS = 86_400_000;

const rule = (resources, more = {}) => ({
  apiGroups: ["*"],
  apiVersions: ["*"],
  resources,
  operations: ["*"],
  ...more,
});
const definition = (kind, plural) => ({
  metadata: { name: `${plural}.example.com` },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind, plural },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
  },
});
const decode = (base64) => Buffer.from(base64, "base64").toString();

const PLUGIN = {
  name: "all-sorts",
  needs: [{ kind: { group: "example.com", version: "v1", kind: "Own" }, definition: definition("Own", "owns") }],
  validators: [
    {
      resourceRules: [rule(["*/*"])],
      excludeResourceRules: [rule(["limitranges"], { apiGroups: [""] })],
      namespaceSelector: { matchLabels: { tenant: "oil" } },
    },
    { kindRule: { group: "", kind: "ConfigMap", operations: ["CREATE"] } },
    { resourceRules: [rule(["namespaces", "namespaces/status"], { apiGroups: [""] })] },
    { resourceRules: [rule(["*/token"])] },
    { resourceRules: [rule(["endpoints"], { apiGroups: [""] })] },
    { kindRule: { group: "example.com", kind: "Proxy", resource: "proxys", operations: ["CREATE"] } },
  ].map((match) => ({ name: "any", match })),
};

describe.skipIf(!hasPrograms())("registered webhooks, as a real API server reads them", () => {
  let plane, client, server, registration;
  let [calls, clockAheadMs] = [[], 0];

  const secretOf = async (id) =>
    (await plane.request("GET", `/api/v1/namespaces/pratique-system/secrets/${id}-credentials`)).body.data;

  /** How many calls one write causes. */
  async function callsFor(path, body, method = "POST") {
    calls = [];
    const { status, body: reply } = await plane.request(method, `${path}?dryRun=All`, body);
    expect(status, reply.message).toBeLessThan(300);
    return calls.filter(({ userInfo }) => userInfo.username === "admin").length;
  }

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "oil", labels: { tenant: "oil" } } });
    await eventually("the Nodes' namespace", async () => {
      const metadata = { name: "kube-node-lease", labels: { tenant: "oil" } };
      return (await plane.request("PUT", "/api/v1/namespaces/kube-node-lease", { metadata })).status === 200;
    });
    await plane.request("POST", "/api/v1/namespaces/oil/serviceaccounts", { metadata: { name: "robot" } });
    await plane.request("POST", DEFINITIONS, definition("Proxy", "proxies"));
    const allow = (request) => (calls.push(request), { findings: [] });
    server = await startWebhookServer({
      port: 0,
      keyPair: await issueServingCertificate(await issueAuthority(), { names: ["localhost"] }),
      admitter: { mutate: allow, validate: allow },
      pathTokens: () => registration.tokens,
    });
    client = new HttpKubeClient(await loadKubeconfig(plane.kubeconfig));
    await eventually("the CRD", () => client.resourceOf({ group: "example.com", version: "v1", kind: "Proxy" }));
    const clock = { ...systemClock, now: () => Date.now() + clockAheadMs };
    registration = new Registration(
      createHost({ clock, connection: { client, informers: new SharedInformers({ client }) } }),
      {
        target: `https://127.0.0.1:${server.port}`,
        workloads: "off",
        isReady: () => true,
        onKeyPair: (keyPair) => server.setKeyPair(keyPair),
        ...{ timeoutSeconds: 30, leaseSeconds: 3, settleMs: 100 },
      },
    );
    await registration.follow([PLUGIN], async () => undefined);
    await eventually("the webhooks", () => callsFor("/api/v1/namespaces/oil/configmaps", { metadata: { name: "a" } }));
  });

  afterAll(async () => {
    await registration?.stop();
    client?.close();
    await server?.close();
    await plane?.stop();
  });

  const named = { metadata: { name: "a" } };
  const proxy = { apiVersion: "example.com/v1", kind: "Proxy", ...named };
  const review = { spec: { user: "ada", resourceAttributes: { verb: "get", namespace: "oil" } } };
  test.each([
    ["what two policies match", 1, "/api/v1/namespaces/oil/configmaps", named],
    ["what only the narrow one matches", 1, "/api/v1/namespaces/default/configmaps", named],
    ["what only the wildcard matches", 1, "/api/v1/namespaces/oil/secrets", named],
    ["what is outside the wildcard's namespaces", 0, "/api/v1/namespaces/default/secrets", named],
    ["what the wildcard excludes", 0, "/api/v1/namespaces/oil/limitranges", named],
    ["a labelled Namespace", 1, "/api/v1/namespaces", { metadata: { name: "a", labels: { tenant: "oil" } } }],
    ["any other Namespace", 1, "/api/v1/namespaces", named],
    ["a Namespace's status", 1, "/api/v1/namespaces/oil/status", { metadata: { name: "oil" } }, "PUT"],
    ["a subresource under two wildcards", 1, "/api/v1/namespaces/oil/serviceaccounts/robot/token", {}],
    ["a kind with an irregular plural", 1, "/apis/example.com/v1/namespaces/default/proxies", proxy],
    ["a review", 0, "/apis/authorization.k8s.io/v1/subjectaccessreviews", review],
    ["a namespaced review", 0, "/apis/authorization.k8s.io/v1/namespaces/oil/localsubjectaccessreviews", review],
    ["a Node's Lease", 0, "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases", named],
    ["any other Lease", 1, "/apis/coordination.k8s.io/v1/namespaces/oil/leases", named],
    ["anything else in the Nodes' namespace", 1, "/api/v1/namespaces/kube-node-lease/secrets", named],
    ["our own CRD", 0, DEFINITIONS, definition("Own", "owns")],
    ["another's CRD", 1, DEFINITIONS, definition("Other", "others")],
  ])("%s causes %i call(s)", async (_name, want, path, body, method) => {
    expect(await callsFor(path, body, method)).toBe(want);
  });

  test("the API server's own address is left out only when the API server writes it", async () => {
    const endpoints = { metadata: { name: "kubernetes" } };
    const write = async (user) => {
      calls = [];
      const headers = { "impersonate-user": user, "impersonate-group": "system:masters" };
      const { status } = await plane.request(
        "POST",
        "/api/v1/namespaces/default/endpoints?dryRun=All",
        endpoints,
        headers,
      );
      return [status, calls.filter(({ resource }) => resource.resource === "endpoints").length];
    };
    expect(await write("system:apiserver")).toEqual([201, 0]);
    expect(await write("ada")).toEqual([201, 1]);
  });

  test("our ClusterRole is deleted unjudged only by someone who may delete the webhooks", async () => {
    const roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
    const rules = [{ apiGroups: ["rbac.authorization.k8s.io"], resources: ["clusterroles"], verbs: ["delete"] }];
    for (const name of ["pratique.policies", "pratique-other"])
      await plane.request("POST", roles, { metadata: { name }, rules });
    await plane.request("POST", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", {
      metadata: { name: "ada" },
      roleRef: { kind: "ClusterRole", name: "pratique-other" },
      subjects: [{ kind: "User", name: "ada" }],
    });
    const remove = async (name, headers) => {
      calls = [];
      const { status } = await plane.request("DELETE", `${roles}/${name}?dryRun=All`, undefined, headers);
      return status === 200 && { calls: calls.filter(({ operation }) => operation === "DELETE").length };
    };
    expect(await remove("pratique.policies")).toEqual({ calls: 0 });
    expect(await remove("pratique-other")).toEqual({ calls: 1 });
    const asAda = () => remove("pratique.policies", { "impersonate-user": "ada" });
    expect(await eventually("her right", asAda)).toEqual({ calls: 1 });
  });

  test("with --tls-cert it issues nothing and follows the CA's file; with --client-ca the token is not enough", async () => {
    const [authority, next] = [await issueAuthority(), await issueAuthority()];
    const { cert, key } = await issueServingCertificate(authority, { names: ["127.0.0.1"] });
    const folder = scratchFolder({ "tls.crt": cert, "tls.key": key, "ca.crt": authority.cert });
    onTestFinished(folder.remove);
    const files = ["--tls-cert", "tls.crt", "--tls-key", "tls.key", "--tls-ca", "ca.crt", "--client-ca", "ca.crt"];
    const own = ["--id", "other", "--register", `https://127.0.0.1:${server.port}`, "--failure-policy", "Ignore"];
    const args = [
      ...files,
      ...own,
      "--kubeconfig",
      plane.kubeconfig,
      "--policies",
      join(examples, "policies/pod-rules.ts"),
    ];
    const replica = await startServe(args, { cwd: folder.path });
    onTestFinished(() => replica.stop());
    const webhook = async () => (await plane.request("GET", `${CONFIGURATIONS[1]}/other`)).body.webhooks[0];

    const { clientConfig, failurePolicy } = await eventually("the webhook", webhook);
    expect([decode(clientConfig.caBundle), failurePolicy]).toEqual([authority.cert, "Ignore"]);
    expect(Object.keys(await secretOf("other"))).toEqual(["token", "version"]);
    const { pathname } = new URL(clientConfig.url);
    expect((await callHttps({ port: replica.port, ca: authority.cert }, pathname, {})).status).toBe(401);
    folder.write("ca.crt", authority.cert + next.cert);
    await eventually("both CAs", async () => decode((await webhook()).clientConfig.caBundle).includes(next.cert));
  });

  test("as time passes, the certificate and then the CA are replaced before they expire", async () => {
    for (const [key, days] of [
      ["tls.crt", 300],
      ["ca.crt", 3000],
    ]) {
      const daysLeft = async () =>
        (Date.parse(new X509Certificate(decode((await secretOf("pratique"))[key])).validTo) - Date.now()) / DAY_MS -
        days;
      const before = await daysLeft();
      expect(before).toBeGreaterThan(0);
      clockAheadMs = days * DAY_MS;
      await eventually(`a new ${key}`, async () => (await daysLeft()) > before + 100);
    }
  });
});
