import { chmodSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findCluster, HttpKubeClient } from "@pratique/kube";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  ControlPlane,
  eventually,
  findProgram,
  hasPrograms,
  run,
  serverIsBefore,
  serverMinor,
} from "../control-plane/index.js";
import { callHttps, pratique, pratiqueJson, reviewOf, scratchFolder, startServe } from "./command.fixture.js";
import { EXEC_PLUGIN, EXEC_VERSION, execAnswers, kubeconfigOf, startTunnel } from "./connecting.fixture.js";

/** So that no test finds a cluster or a proxy of whoever runs it. */
const NO_SETTINGS = Object.fromEntries(
  ["KUBECONFIG", "KUBERNETES_SERVICE_HOST", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"].map((name) => [
    name,
    "",
  ]),
);

const policyFor = (name, group, resource, expression, more = {}) => [
  {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingAdmissionPolicy",
    metadata: { name },
    spec: {
      matchConstraints: {
        resourceRules: [{ apiGroups: [group], apiVersions: ["v1"], operations: ["CREATE"], resources: [resource] }],
      },
      validations: [{ expression }],
      ...more,
    },
  },
  {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingAdmissionPolicyBinding",
    metadata: { name },
    spec: {
      policyName: name,
      validationActions: ["Deny"],
      ...(more.paramKind && { paramRef: { name: "one", parameterNotFoundAction: "Allow" } }),
    },
  },
];
const listOf = (items) => ({ apiVersion: "v1", kind: "List", items });

describe.skipIf(!hasPrograms())("connected to a cluster", () => {
  let plane, tunnel, cluster;
  const tokens = {};
  const home = scratchFolder({ "quiet.json": listOf(policyFor("quiet", "", "configmaps", "true")) });
  const envOf = (more) => ({ ...NO_SETTINGS, HOME: home.path, ...more });

  beforeAll(async () => {
    // The newest server is made to behave as an older one, so that the version always differs from our default.
    const emulates = !serverIsBefore("1.34");

    plane = await ControlPlane.start(emulates ? [`--emulated-version=1.${serverMinor() - 2}`] : []);
    tunnel = await startTunnel(plane.port);
    cluster = { server: plane.url, "certificate-authority": plane.caFile };
    const accounts = "/api/v1/namespaces/default/serviceaccounts";
    for (const name of ["ann", "bo"]) {
      await plane.request("POST", accounts, { metadata: { name } });
      tokens[name] = (await plane.request("POST", `${accounts}/${name}/token`, { spec: {} })).body.status.token;
    }
  });

  afterAll(async () => {
    tunnel?.stop();
    await plane?.stop();
    home.remove();
  });

  describe("a kubeconfig means what it means to kubectl", () => {
    const WHO = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
    const userOf = async (client) => (await client.request("POST", WHO, { body: review })).status.userInfo;
    const nameOf = ({ username }) => username.replace(/.*:/, "");

    async function connectTo(env, context) {
      const client = new HttpKubeClient(await findCluster({ env, context }));
      onTestFinished(() => client.close());
      return client;
    }

    /** Each gives who the API server takes the caller for, or undefined if it does not get that far. */
    async function kubectlUser(env, context) {
      const args = ["create", "--raw", WHO, "-f", "-", ...(context ? ["--context", context] : [])];
      const { status, stdout } = await run(findProgram("kubectl"), args, { env, input: JSON.stringify(review) });
      return status === 0 ? JSON.parse(stdout).status.userInfo : undefined;
    }
    const ourUser = (env, context) =>
      connectTo(env, context)
        .then(userOf)
        .catch(() => undefined);

    const whole = (user, more = {}, on = cluster) =>
      kubeconfigOf({
        current: "main",
        clusters: { here: on, ...more.clusters },
        users: { me: user, ...more.users },
        contexts: { main: { cluster: "here", user: "me" }, ...more.contexts },
      });
    const as = (name) => ({ token: tokens[name] });
    const exec = { apiVersion: EXEC_VERSION, command: "./plugin", interactiveMode: "Never" };

    /** `KUBECONFIG` lists the files whose names end in a digit. */
    function setUp(files) {
      const folder = scratchFolder({ "sub/plugin": EXEC_PLUGIN, ...files });
      onTestFinished(folder.remove);
      chmodSync(join(folder.path, "sub/plugin"), 0o755);
      const listed = Object.keys(files).filter((name) => /\d$/.test(name));
      const paths = listed.length > 0 ? ["missing", ...listed].map((name) => join(folder.path, name)) : [];
      return { folder, env: envOf({ HOME: folder.path, KUBECONFIG: paths.join(delimiter + delimiter) }) };
    }

    test.for([
      { name: "~/.kube/config", want: "ann", files: () => ({ ".kube/config": whole(as("ann")) }) },
      {
        name: "KUBECONFIG over that",
        want: "bo",
        files: () => ({ ".kube/config": whole(as("ann")), c1: whole(as("bo")) }),
      },
      {
        name: "the first file to give a name",
        want: "ann",
        files: () => ({ c0: "", c1: whole(as("ann")), c2: whole(as("bo")) }),
      },
      {
        name: "a context whose parts are in other files, each with its own relative paths",
        want: "bo",
        files: () => ({
          c1: kubeconfigOf({ current: "main" }),
          "a/c2": kubeconfigOf({ current: "other", clusters: { here: { ...cluster, "certificate-authority": "ca" } } }),
          "a/ca": readFileSync(plane.caFile),
          "b/c3": whole({ tokenFile: "token" }, {}, {}),
          "b/token": `${tokens.bo}\n`,
        }),
      },
      {
        name: "--context",
        want: "bo",
        context: "second",
        files: () => ({
          c1: whole(as("ann"), { users: { bo: as("bo") }, contexts: { second: { cluster: "here", user: "bo" } } }),
        }),
      },
      { name: "a context that does not exist", context: "second", files: () => ({ c1: whole(as("ann")) }) },
      {
        name: "stale entries that are not in use",
        want: "ann",
        files: () => ({
          c1: whole(as("ann"), {
            clusters: { bare: {}, moved: { ...cluster, "certificate-authority": "gone" } },
            users: {
              left: { "client-key": "gone", "token-file": "gone", exec: { ...exec, command: "./gone" } },
              none: null,
            },
            contexts: { empty: { cluster: "", user: "" }, dangling: { cluster: "gone", user: "gone" } },
          }),
        }),
      },
      {
        name: "a stale current context beside the one that is named",
        want: "ann",
        context: "main",
        files: () => ({ c1: { ...whole(as("ann")), "current-context": "gone" } }),
      },
      { name: "a file that is not YAML", files: () => ({ c1: whole(as("ann")), c2: "users: [" }) },
      {
        name: "a name twice in one file",
        files: () => ({ c1: { ...whole({}), users: ["ann", "bo"].map((name) => ({ name: "me", user: as(name) })) } }),
      },
      {
        name: "impersonation",
        want: "cy",
        files: () => ({
          c1: whole({
            token: plane.token,
            as: "cy",
            "as-uid": "7",
            "as-groups": ["a", "b"],
            "as-user-extra": { "example.com/team": ["x", "y"] },
          }),
        }),
      },
      {
        name: "an exec plugin beside the file",
        want: "bo",
        files: () => ({ "sub/c1": whole({ exec }), "sub/answers": execAnswers(as("bo")).repeat(5) }),
      },
      {
        name: "a token over an exec plugin",
        want: "ann",
        files: () => ({ "sub/c1": whole({ ...as("ann"), exec }), "sub/answers": execAnswers(as("bo"), as("bo")) }),
      },
      {
        name: "a tls-server-name that the certificate has",
        want: "ann",
        files: () => ({ c1: whole(as("ann"), {}, { ...cluster, "tls-server-name": "kubernetes.default" }) }),
      },
      {
        name: "a tls-server-name that it lacks",
        files: () => ({ c1: whole(as("ann"), {}, { ...cluster, "tls-server-name": "other" }) }),
      },
      {
        name: "a CA that is not to be verified",
        files: () => ({ c1: whole(as("ann"), {}, { ...cluster, "insecure-skip-tls-verify": true }) }),
      },
    ])("$name", async ({ files, context, want }) => {
      const { env } = setUp(files());
      const user = await ourUser(env, context);
      expect(user).toEqual(await kubectlUser(env, context));
      expect(user && nameOf(user)).toBe(want);
    });

    test.for([
      { name: "kubernetes", want: "ann" },
      { name: "other", want: undefined },
    ])("proxy-url, with the tls-server-name $name", async ({ name, want }) => {
      // Nothing listens there, so only the proxy leads to the API server.
      const on = { ...cluster, server: "https://127.0.0.1:1", "proxy-url": tunnel.url, "tls-server-name": name };
      const { env } = setUp({ c1: whole(as("ann"), {}, on) });
      const user = await ourUser(env);
      expect(tunnel.asked.splice(0)).toEqual(["127.0.0.1:1"]);
      expect(user).toEqual(await kubectlUser(env));
      expect(user && nameOf(user)).toBe(want);
      tunnel.asked.length = 0;
    });

    test("an exec plugin is told the same, and runs again only when its token is refused or has expired", async () => {
      const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "here" } }];
      const config = whole({ exec: { ...exec, provideClusterInfo: true } }, {}, { ...cluster, extensions });
      const { folder, env } = setUp({ "sub/c1": config, "sub/answers": execAnswers(as("ann")) });
      const calls = () =>
        readFileSync(join(folder.path, "sub/calls"), "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line));
      await kubectlUser(env);
      const [toldByKubectl] = calls();
      rmSync(join(folder.path, "sub/calls"));

      folder.write("sub/answers", execAnswers({ token: "revoked" }, as("ann")));
      const client = await connectTo(env);
      expect((await Promise.all([client, client, client].map(userOf))).map(nameOf)).toEqual(["ann", "ann", "ann"]);
      expect(calls()).toEqual([toldByKubectl, toldByKubectl]);

      const expiresAt = Date.now() + 500;
      const expiring = { ...as("ann"), expirationTimestamp: new Date(expiresAt).toISOString() };
      folder.write("sub/answers", `\n\n${execAnswers(expiring, as("bo"))}`);
      const later = await connectTo(env);
      await userOf(later);
      await sleep(Math.max(0, expiresAt + 10 - Date.now()));
      expect([nameOf(await userOf(later)), nameOf(await userOf(later))]).toEqual(["bo", "bo"]);
      expect(calls()).toHaveLength(4);
    });
  });

  describe("with an aggregated API that is down", () => {
    const here = () => ({ cwd: home.path, env: envOf({ KUBECONFIG: plane.kubeconfig }) });

    beforeAll(async () => {
      const group = { group: "down.example.com", version: "v1", groupPriorityMinimum: 20_000, versionPriority: 1 };
      const spec = { ...group, service: { namespace: "default", name: "missing" } };
      await plane.request("POST", "/apis/apiregistration.k8s.io/v1/apiservices", {
        metadata: { name: "v1.down.example.com" },
        spec,
      });
      await eventually("the API", async () => (await plane.request("GET", "/apis/down.example.com/v1")).status === 503);
    });

    test("scan finds the cluster and says which, and is incomplete only for a policy of that API", async () => {
      const { status, stderr } = await pratique(["scan", "--policies", "quiet.json"], here());
      expect({ status, stderr }).toEqual({
        status: 0,
        stderr: `notice: scanning ${plane.url} (context "test" in ${plane.kubeconfig})\n`,
      });

      home.write("down.json", listOf(policyFor("down", "down.example.com", "things", "true")));
      expect(await pratique(["scan", "--policies", "down.json"], here())).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("could not read:\n  the API group down.example.com"),
      });
    });

    test("serve turns ready, and fails only the policy that reads it", async () => {
      const paramKind = { apiVersion: "down.example.com/v1", kind: "Limit" };
      home.write("reader.json", listOf(policyFor("reader", "", "secrets", "true", { paramKind })));
      const policies = ["--policies", "quiet.json", "--policies", "reader.json"];
      const server = await startServe(["--context", "test", "--no-tenants", "--workers", "1", ...policies], here());
      onTestFinished(() => server.stop());
      const to = { port: server.port, ca: readFileSync(server.caFile) };
      await eventually("readiness", async () => (await callHttps(to, "/readyz")).status === 200);
      async function answerFor(kind, resource) {
        const api = { group: "", version: "v1" };
        const object = { apiVersion: "v1", kind, metadata: { name: "one", namespace: "default" } };
        const request = {
          uid: "1",
          operation: "CREATE",
          kind: { ...api, kind },
          resource: { ...api, resource },
          userInfo: {},
        };
        return (await callHttps(to, "/validate", reviewOf({ ...request, ...object.metadata, object }))).body.response;
      }
      expect(await answerFor("ConfigMap", "configmaps")).toMatchObject({ allowed: true });
      expect(await answerFor("Secret", "secrets")).toMatchObject({
        allowed: false,
        status: { message: expect.stringContaining("down.example.com") },
      });
    });
  });

  test("KUBECONFIG, or a context meant for scan, does not tell serve or uninstall", async () => {
    const options = { cwd: home.path, env: envOf({ KUBECONFIG: plane.kubeconfig }) };
    const config = home.write("settings.yaml", "context: test");
    const results = await Promise.all([
      pratique(["uninstall"], options),
      pratique(["serve", "--config", config, "--policies", "quiet.json", "--reports"], options),
    ]);
    expect(results).toMatchObject([
      { status: 2, stderr: expect.stringContaining("name the cluster") },
      { status: 2, stderr: expect.stringContaining("needs a cluster") },
    ]);
  });

  describe("the server's version decides", () => {
    const RULES = {
      sets: "sets.contains([1], [1])",
      ip: "ip('10.0.0.1').family() == 4",
      format: "!format.dns1123Label().validate('a').hasValue()",
      pairs: "[1].all(i, v, v > i)",
      semver: "isSemver('1.0.0')",
      quantity: "isQuantity('1Gi')",
    };
    const definitionWith = ([name, rule]) => ({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `things.${name}.example.com` },
      spec: {
        group: `${name}.example.com`,
        scope: "Cluster",
        names: { kind: "Thing", plural: "things" },
        versions: [
          {
            name: "v1",
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: "object", "x-kubernetes-validations": [{ rule }] } },
          },
        ],
      },
    });
    const pod = (name, spec) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name },
      spec: { containers: [{ name: "main", image: "main:1" }], ...spec },
    });

    test("which CEL, kinds and fields check accepts", async () => {
      const metadata = { name: "one" };
      const range = {
        apiVersion: "networking.k8s.io/v1",
        kind: "ServiceCIDR",
        metadata,
        spec: { cidrs: ["10.9.0.0/24"] },
      };
      const level = {
        kind: "PriorityLevelConfiguration",
        metadata,
        spec: { type: "Limited", limited: { limitResponse: { type: "Reject" } } },
      };
      const cases = [
        ...Object.entries(RULES).map((rule) => [
          "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
          definitionWith(rule),
        ]),
        ["/apis/networking.k8s.io/v1/servicecidrs", range],
        [
          "/apis/flowcontrol.apiserver.k8s.io/v1beta3/prioritylevelconfigurations",
          { apiVersion: "flowcontrol.apiserver.k8s.io/v1beta3", ...level },
        ],
        ...[
          pod("plain"),
          pod("typo", { hostNetwrk: true }),
          pod("late", { securityContext: { seLinuxChangePolicy: "Recursive" } }),
        ].map((one) => ["/api/v1/namespaces/default/pods", one]),
      ];
      // The ServiceAccount plugin, which `check` runs, is off in this API server.
      await plane.request("POST", "/api/v1/namespaces/default/serviceaccounts", { metadata: { name: "default" } });
      const labelled = (verdicts) =>
        verdicts.map((allowed, i) => `${cases[i][1].kind} ${cases[i][1].metadata.name}: ${allowed}`);
      const answers = await Promise.all(
        cases.map(([path, object]) => plane.request("POST", `${path}?dryRun=All&fieldValidation=Strict`, object)),
      );
      const wanted = labelled(answers.map(({ status }) => status === 201));

      const input = home.write("input.json", listOf(cases.map(([, object]) => object)));
      const verdictsOf = async (...args) =>
        labelled((await pratiqueJson(["check", input, ...args])).results.map(({ allowed }) => allowed));
      const [connected, offline] = await Promise.all([verdictsOf("--kubeconfig", plane.kubeconfig), verdictsOf()]);
      expect(connected).toEqual(wanted);
      expect(offline).not.toEqual(wanted);
    });

    test("which policies scan and serve load, unless --kubernetes-version is given", async () => {
      const policies = home.write("semver.json", listOf(policyFor("late", "", "configmaps", RULES.semver)));
      const args = ["--kubeconfig", plane.kubeconfig, "--policies", policies];
      const refusal = { status: 2, stderr: expect.stringContaining("isSemver") };
      expect(
        await Promise.all([
          pratique(["scan", ...args]),
          pratique(["serve", "--port", "0", "--workers", "1", ...args]),
          pratique(["scan", ...args, "--kubernetes-version", "1.34"]),
        ]),
      ).toMatchObject([refusal, refusal, { status: 0 }]);
    });
  });
});
