import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { isDeepStrictEqual } from "node:util";
import { redactTokens } from "@pratique/registration";
import { issueAuthority, issueServingCertificate, splitBundle } from "@pratique/tls";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { callHttps, pratique, reviewOf, scratchFolder } from "./command.fixture.js";
import { CONFIGURATIONS, Fleet } from "./fleet.fixture.js";
import { underTraffic } from "./traffic.fixture.js";

const NAMESPACE = "/api/v1/namespaces/pratique-system";
const LEASES = "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases";
const SECRET = `${NAMESPACE}/secrets/pratique-credentials`;
const VALIDATING = `${CONFIGURATIONS[1]}/pratique`;
const MERGE = { "content-type": "application/merge-patch+json" };

const POLICY = `
import { appendFileSync } from "node:fs";
import { a, Capability } from "pratique";
import { banned } from "./.lib/banned.mjs";
export const rules = new Capability({ name: "rules" });
rules.When(a.ConfigMap).IsCreated().Mutate((request) => void request.SetLabel("seen", "yes"));
rules.When(a.ConfigMap).IsCreated().Validate(({ Raw, Approve, Deny }) => {
  if (Raw.data?.trace) appendFileSync(Raw.data.trace, "called\\n");
  return banned.includes(Raw.metadata.name) ? Deny("banned") : Approve();
});`;

const SECRETS_POLICY = `
import { a, Capability } from "pratique";
export const secrets = new Capability({ name: "secrets" });
secrets.When(a.Secret).IsCreated().Validate(({ Approve }) => Approve());`;

const decode = (base64) => Buffer.from(base64, "base64").toString();

async function servedBy({ port }) {
  const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const { serialNumber } = socket.getPeerX509Certificate();
  socket.destroy();
  return serialNumber;
}

describe.skipIf(!hasPrograms())("two replicas that register themselves", () => {
  let plane, folder, fleet;
  let versions = 0;
  const logs = [];
  const tokens = new Set();

  const create = (name, namespace = "default") =>
    plane.request("POST", `/api/v1/namespaces/${namespace}/configmaps?dryRun=All`, { metadata: { name } });
  const denies = async (name) => /denied the request.*banned/.test((await create(name)).body.message);
  const works = async () => (await denies("bad")) && (await create("good")).body.metadata.labels?.seen === "yes";
  const webhook = async () => (await plane.request("GET", VALIDATING)).body.webhooks[0];
  async function credentials() {
    const { data } = (await plane.request("GET", SECRET)).body;
    tokens.add(decode(data.token));
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, decode(value)]));
  }
  const rotate = (what) =>
    plane.request("PATCH", SECRET, { metadata: { annotations: { "pratique.dev/rotate": what } } }, MERGE);
  const allServe = async (pem) =>
    (await Promise.all(fleet.replicas.map(servedBy))).every((one) => one === new X509Certificate(pem).serialNumber);

  /** Changes the policies as the kubelet changes a mounted ConfigMap. */
  function mount(library) {
    const version = `..${++versions}`;
    folder.write(`policies/${version}/rules.ts`, POLICY);
    folder.write(`policies/${version}/.lib/banned.mjs`, library);
    const at = (name) => join(folder.path, "policies", name);
    symlinkSync(version, at("..next"));
    renameSync(at("..next"), at("..data"));
    if (versions === 1) for (const name of ["rules.ts", ".lib"]) symlinkSync(`..data/${name}`, at(name));
    else rmSync(at(`..${versions - 1}`), { recursive: true });
  }

  const underLoad = (disturb) => underTraffic(plane, disturb);

  async function start(count, args = ["--no-tenants"]) {
    fleet = await Fleet.start(plane, ["--policies", join(folder.path, "policies"), "--log-level", "trace", ...args], {
      count,
    });
    logs.push(...fleet.replicas.map((replica) => replica.logs));
  }

  beforeAll(async () => {
    plane = await ControlPlane.start();
    folder = scratchFolder({ "secrets.ts": SECRETS_POLICY, trace: "" });
    mkdirSync(join(folder.path, "policies"));
    mount('export const banned = ["bad"];');
    await start(2);
    await eventually("the webhooks", works);
  });

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
    folder?.remove();
  });

  test("started together, they agree on one Secret", async () => {
    const { version, "tls.crt": cert, "ca.crt": ca } = await credentials();
    expect(version).toBe("1");
    expect(await allServe(cert)).toBe(true);
    expect(decode((await webhook()).clientConfig.caBundle)).toBe(ca);
    expect(logs.flat().filter(({ msg }) => msg === "wrote the credentials")).toHaveLength(1);
    const expiry = Date.parse(new X509Certificate(cert).validTo) / 1000;
    expect(await fleet.replicas[0].metrics()).toContain(`pratique_certificate_expiry_timestamp_seconds ${expiry}\n`);
  });

  test("the rules are those of the policies, and skip kube-system and our namespace", async () => {
    expect((await webhook()).rules).toEqual([
      { apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["CREATE"], scope: "Namespaced" },
    ]);
    for (const namespace of ["kube-system", "pratique-system"])
      expect((await create("bad", namespace)).status).toBe(201);
  });

  test("a caller without the token gets no verdict and causes no side effect", async () => {
    const { token, "ca.crt": ca } = await credentials();
    const trace = join(folder.path, "trace");
    const review = reviewOf({
      uid: "1",
      operation: "CREATE",
      kind: { group: "", version: "v1", kind: "ConfigMap" },
      resource: { group: "", version: "v1", resource: "configmaps" },
      namespace: "default",
      object: { metadata: { name: "good" }, data: { trace } },
    });
    const call = (path) => callHttps({ port: fleet.balancer.port, ca }, path, review);
    for (const path of ["/validate", "/validate/", `/validate/${"0".repeat(48)}`, `/mutate/${token.slice(1)}`]) {
      expect(await call(path)).toEqual({ status: 401, body: expect.not.stringContaining("allowed") });
    }
    expect(readFileSync(trace, "utf8")).toBe("");
    expect((await call(`/validate/${token}`)).body.response.allowed).toBe(true);
    expect(readFileSync(trace, "utf8")).toBe("called\n");
  });

  test("under load, a new certificate fails no request", () =>
    underLoad(async () => {
      const before = await credentials();
      await rotate("certificate");
      await eventually("a new certificate", async () => {
        const { "tls.crt": cert } = await credentials();
        return cert !== before["tls.crt"] && allServe(cert);
      });
      expect((await credentials())["ca.crt"]).toBe(before["ca.crt"]);
    }));

  test("under load, a new CA and token, then a rolling restart, fail no request", () =>
    underLoad(async () => {
      const before = await credentials();
      await rotate("authority");
      await eventually(
        "both CAs",
        async () => splitBundle(decode((await webhook()).clientConfig.caBundle)).length === 2,
      );
      // A change of leader midway must not lose the rotation's place.
      for (const old of [...fleet.replicas]) {
        logs.push((await fleet.add()).logs);
        await fleet.remove(old);
        expect(old.child.exitCode).toBe(0);
      }
      const after = await eventually("the old CA to go", async () => {
        const now = await credentials();
        const isOver = now.token !== before.token && !now["next-token"] && !now["previous-token"];
        return isOver && decode((await webhook()).clientConfig.caBundle) === now["ca.crt"] && now;
      });
      expect(after["ca.crt"]).not.toBe(before["ca.crt"]);
      expect(Object.keys(after)).toEqual(["ca.crt", "ca.key", "tls.crt", "tls.key", "token", "version"]);
      expect(await allServe(after["tls.crt"])).toBe(true);
    }));

  test("under load, a broken change keeps the last good policies, and a good one is reloaded", () =>
    underLoad(async () => {
      const allShow = async (line) =>
        (await Promise.all(fleet.replicas.map((one) => one.metrics()))).every((text) => text.includes(line));
      mount("export const banned = [;");
      await eventually("the failures", () => allShow("pratique_policies_stale 1"));
      const { reason } = await fleet.replicas[0].logged(
        "could not reload the policies; the last good ones keep serving",
      );
      expect(reason).toContain("banned.mjs");
      mount('export const banned = ["bad", "worse"];');
      await eventually("the reloads", () => allShow('pratique_reloads_total{result="success"} 1'));
      expect(await denies("worse")).toBe(true);
    }));

  test("under load, a deleted Secret comes back as it was", () =>
    underLoad(async () => {
      const before = await credentials();
      await plane.request("DELETE", SECRET);
      const after = await eventually("the Secret", credentials);
      // The token may be midway through a replacement.
      for (const key of ["version", "ca.crt", "ca.key", "tls.crt", "tls.key"]) expect(after[key]).toBe(before[key]);
      expect(Object.values(after)).toContain(before.token);
    }));

  test.each([
    { name: "a damaged caBundle", path: "/webhooks/0/clientConfig/caBundle", value: btoa("junk") },
    { name: "an added condition", path: "/webhooks/0/matchConditions", value: [{ name: "off", expression: "false" }] },
    { name: "a deleted configuration" },
  ])("$name is put right within seconds", async ({ path, value }) => {
    const withoutToken = async () => redactTokens(JSON.stringify(await webhook()));
    const before = await withoutToken();
    const { status } = await (path
      ? plane.request("PATCH", VALIDATING, [{ op: "add", path, value }], {
          "content-type": "application/json-patch+json",
        })
      : plane.request("DELETE", VALIDATING));
    expect(status).toBe(200);
    await expect.poll(withoutToken, { timeout: 15_000 }).toEqual(before);
    await eventually("the webhooks", works);
  });

  test("while replicas hold different policies the union is registered, and nobody fights over it", async () => {
    const resources = async () => (await webhook()).rules.flatMap((rule) => rule.resources);
    const { metadata, items } = (await plane.request("GET", CONFIGURATIONS[1])).body;
    const [before] = items[0].webhooks;
    const other = await fleet.add(["--policies", join(folder.path, "secrets.ts")]);
    await expect.poll(resources, { timeout: 30_000 }).toEqual(["configmaps", "secrets"]);
    await fleet.remove(other, "SIGINT");
    await expect.poll(resources, { timeout: 30_000 }).toEqual(["configmaps"]);
    const watch = `${CONFIGURATIONS[1]}?watch&timeoutSeconds=1&resourceVersion=${metadata.resourceVersion}`;
    const { stdout } = await plane.kubectl(["get", "--raw", watch]);
    // Every write changes the rules or the token, and the rules change twice.
    const writes = [before, ...stdout.split("\n").flatMap((line) => (line ? JSON.parse(line).object.webhooks : []))];
    const changesOf = (key) => writes.slice(1).filter((one, i) => !isDeepStrictEqual(one[key], writes[i][key])).length;
    expect(changesOf("rules")).toBe(2);
    expect(writes.length - 1).toBeLessThanOrEqual(2 + changesOf("clientConfig"));
  });

  test("under load, a start has the token replaced, and the CA stays", () =>
    underLoad(async () => {
      const before = await credentials();
      const other = await fleet.add();
      await eventually("a new token", async () => !(await webhook()).clientConfig.url.includes(before.token), 120_000);
      expect(await credentials()).toMatchObject({ "ca.crt": before["ca.crt"], "tls.crt": before["tls.crt"] });
      await fleet.remove(other);
    }));

  test("under load, corrupt Leases do not stop the leader", () =>
    underLoad(async () => {
      const selection = `${LEASES}?labelSelector=app.kubernetes.io/component=replica`;
      const [{ metadata, spec }] = (await plane.request("GET", selection)).body.items;
      const [[key, sound]] = Object.entries(metadata.annotations);
      // What a rule leaves out becomes a match condition, and this one is too long for the API server.
      const rule = { apiGroups: ["example.com"], apiVersions: ["*"], resources: ["*"], operations: ["CREATE"] };
      const refused = JSON.parse(sound);
      Object.assign(refused.byVersion.validate[0], {
        resourceRules: [rule],
        excludeResourceRules: [{ ...rule, resources: ["x".repeat(120_000)] }],
      });
      const texts = { junk: "{", refused: JSON.stringify(refused) };
      for (const [name, text] of Object.entries(texts)) {
        const own = { name, labels: metadata.labels, annotations: { [key]: text } };
        await plane.request("POST", LEASES, { metadata: own, spec: { ...spec, leaseDurationSeconds: 2 ** 31 - 1 } });
      }
      await eventually("the refusal", () =>
        fleet.replicas.some(({ logs }) => logs.some(({ level, lease }) => lease === "refused" && level === 50)),
      );
      const drift = [{ op: "replace", path: "/webhooks/0/timeoutSeconds", value: 29 }];
      await plane.request("PATCH", VALIDATING, drift, { "content-type": "application/json-patch+json" });
      await eventually("the repair", async () => (await webhook()).timeoutSeconds === 30);
    }));

  test("under load, a deleted namespace comes back with the Secret and the Leases", async () => {
    await plane.startControllerManager(["namespace-controller"]);
    await underLoad(async () => {
      const before = await credentials();
      const { uid } = (await plane.request("DELETE", NAMESPACE)).body.metadata;
      await eventually(
        "the namespace",
        async () => ![uid, undefined].includes((await plane.request("GET", NAMESPACE)).body.metadata.uid),
        120_000,
      );
      await eventually("the Leases", async () => (await plane.request("GET", LEASES)).body.items.length === 3);
      expect((await eventually("the Secret", credentials))["ca.key"]).toBe(before["ca.key"]);
    });
  });

  test("a cold start behind fail-closed webhooks recovers unaided, even with its Secret gone", async () => {
    await fleet.stop();
    await plane.request("DELETE", SECRET);
    expect((await create("good")).body.message).toContain("failed calling webhook");
    await start(1);
    await eventually("the webhooks", works);
  });

  test("no log holds a token", async () => {
    await credentials();
    expect(tokens.size).toBeGreaterThanOrEqual(4);
    expect(JSON.stringify(logs)).not.toMatch(new RegExp([...tokens].join("|")));
  });

  test("uninstall --webhooks-only unlocks the cluster, and the running replica leaves it so", async () => {
    const { status, stdout } = await pratique(["uninstall", "--kubeconfig", plane.kubeconfig, "--webhooks-only"]);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/^deleted MutatingWebhook/) });
    await fleet.replicas[0].logged(
      "dismissed by `pratique uninstall`: this replica registers no webhooks until it is restarted",
    );
    await eventually("the webhooks to go", async () => (await plane.request("GET", VALIDATING)).status === 404);
    await eventually("an unguarded cluster", async () => (await create("bad")).status === 201);
    await sleep(1000);
    expect((await plane.request("GET", VALIDATING)).status).toBe(404);
    expect((await plane.request("GET", SECRET)).status).toBe(200);
  });

  test("under load, renewing --tls-cert without --tls-ca fails no request", async () => {
    async function issue() {
      const { cert, key } = await issueServingCertificate(await issueAuthority(), { names: ["127.0.0.1"] });
      return { cert, args: ["--tls-cert", folder.write("tls.crt", cert), "--tls-key", folder.write("tls.key", key)] };
    }
    await fleet.stop();
    const first = await issue();
    await start(2, first.args);
    await eventually("the webhooks", works);
    await underLoad(async () => {
      const { cert } = await issue();
      // The API server's open connections would hide a certificate that is served before it is trusted.
      await eventually("the new certificate to be trusted before it is served", async () => {
        return decode((await webhook()).clientConfig.caBundle).includes(cert) && allServe(first.cert);
      });
      await eventually("the new certificate alone", async () => {
        return decode((await webhook()).clientConfig.caBundle) === cert && allServe(cert);
      });
    });
  });

  test("on Ctrl-C the last replica on loopback takes away its webhooks and the owners' right; before it, they stay", async () => {
    const creator = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/pratique-namespace-creator";
    const statuses = () =>
      Promise.all(
        [`${CONFIGURATIONS[0]}/pratique`, VALIDATING, creator].map(
          async (path) => (await plane.request("GET", path)).status,
        ),
      );
    const tenant = {
      apiVersion: "pratique.dev/v1alpha1",
      kind: "Tenant",
      metadata: { name: "oil" },
      spec: { owners: [{ kind: "User", name: "ada" }] },
    };
    expect((await plane.request("POST", "/apis/pratique.dev/v1alpha1/tenants", tenant)).status).toBe(201);
    await expect.poll(statuses, { timeout: 60_000 }).toEqual([200, 200, 200]);

    const [first, killed] = fleet.replicas;
    await fleet.remove(first, "SIGINT");
    expect(await statuses()).toEqual([200, 200, 200]);
    expect(JSON.stringify(first.logs)).toContain("to remove them, run `pratique uninstall --webhooks-only");
    // The Lease of a killed replica is still there, but whoever has its port knows that it is gone.
    await fleet.remove(killed, "SIGKILL");
    const last = await fleet.add(["--port", `${killed.port}`]);
    last.child.kill("SIGINT");
    await last.logged("stopping");
    await fleet.remove(last, "SIGINT");
    expect([last.child.exitCode, await statuses()]).toEqual([0, [404, 404, 404]]);
    expect(last.logs.map(({ msg }) => msg)).toContain("deleted ValidatingWebhookConfiguration pratique");
    // The API server goes on calling a deleted webhook for a moment.
    await expect.poll(async () => (await create("bad")).status).toBe(201);
  });
});
