import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { issueAuthority, issueServingCertificate } from "@pratique/tls";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { scratchFolder } from "./command.fixture.js";
import { CONFIGURATIONS, Fleet } from "./fleet.fixture.js";
import { kubeconfigFor } from "./replicas.fixture.js";
import {
  caller,
  ingress,
  ingressesIn,
  installFor,
  LABEL,
  LEDGERS,
  NAMESPACES,
  pod,
  podsIn,
  tenant,
  TENANTS,
} from "./tenants.fixture.js";

const IS_FULL = Boolean(process.env.SLOW_TESTS);
const GATEWAY = "gateway.networking.k8s.io";
const VOLUMES = "/api/v1/persistentvolumes";
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const stored = (replies) => replies.filter(({ status }) => status === 201);
const refusal = (text) => ({ status: 403, body: { message: expect.stringContaining(text) } });
const podQuota = (pods, rule) => ({ rules: [{ ...rule, quota: [{ name: "all", hard: { pods } }] }] });

/** A webhook that allows the Pods with the label `slow`, later than a refused Pod's place would come back. */
async function startSlowWebhook(admin) {
  const authority = await issueAuthority();
  const server = createServer(
    await issueServingCertificate(authority, { names: ["127.0.0.1"] }),
    async (call, reply) => {
      const { request, ...review } = await json(call);
      await delay(6000);
      reply.setHeader("content-type", "application/json");
      reply.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: true } }));
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const webhook = {
    name: "slow.example.com",
    clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: btoa(authority.cert) },
    rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
    objectSelector: { matchLabels: { slow: "yes" } },
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    timeoutSeconds: 30,
  };
  await admin.create(CONFIGURATIONS[1], { metadata: { name: "slow" }, webhooks: [webhook] });
  return server;
}

function gatewayDefinition(kind, plural, scope) {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    metadata: { name: `${plural}.${GATEWAY}`, annotations: { "api-approved.kubernetes.io": "unapproved, a test" } },
    spec: {
      group: GATEWAY,
      scope,
      names: { kind, plural },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

describe.skipIf(!hasPrograms())("a Tenant's limits, through two replicas with the least rights", () => {
  const folder = scratchFolder();
  let plane, fleet, admin, slowWebhook;

  beforeAll(async () => {
    plane = await ControlPlane.start();
    admin = caller(plane);
    await installFor(admin, "pratique");
    slowWebhook = await startSlowWebhook(admin);
    for (const kind of [
      ["HTTPRoute", "httproutes", "Namespaced"],
      ["Gateway", "gateways", "Namespaced"],
      ["GatewayClass", "gatewayclasses", "Cluster"],
    ]) {
      await admin.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", gatewayDefinition(...kind));
    }
    const kubeconfig = folder.write("kubeconfig", kubeconfigFor(plane, { as: "pratique" }));
    // So long that no test can pass by waiting for a reservation to expire, and no count waits for a new leader.
    [fleet] = await Promise.all([
      Fleet.start(plane, ["--reservation-seconds", "600", "--lease-seconds", "30"], { kubeconfig }),
      plane.startControllerManager(["resourcequota-controller", "persistentvolume-binder-controller"]),
    ]);
    await eventually("the webhooks", async () => {
      const stray = { metadata: { name: "a", labels: { [LABEL]: "none" } } };
      return (await admin.post(`${NAMESPACES}?dryRun=All`, stray)).status === 403;
    });
  }, 180_000);

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
    slowWebhook?.close();
    folder.remove();
  });

  const inTenant = (name, of, labels) => ({ metadata: { name, labels: { [LABEL]: of, ...labels } } });
  const countIn = async (paths) =>
    (await Promise.all(paths.map((path) => admin.get(path)))).flatMap(({ items }) => items).length;
  const ledgerOf = async (name) =>
    (await admin.get(LEDGERS)).items.find(({ spec }) => spec.quota?.tenant === name)?.spec.quota;

  /** Gives the paths of its namespaces' Pods, once they can be created. */
  async function addTenant(name, spec, count = 2) {
    await admin.create(TENANTS, tenant(name, spec));
    await times(count, async (i) => {
      await admin.create(NAMESPACES, inTenant(`${name}-${i}`, name, { index: String(i) }));
      await eventually("its account", () => admin.get(`${NAMESPACES}/${name}-${i}/serviceaccounts/default`));
    });
    return times(count, (i) => podsIn(`${name}-${i}`));
  }

  /** Gives the reasons of the refusals. */
  async function createPods(paths, count, atOnce) {
    const refusals = [];
    let next = 0;
    await times(atOnce, async () => {
      for (let i = next++; i < count; i = next++) {
        const { status, body } = await admin.post(paths[i % paths.length], pod(`web-${i}`));
        if (status !== 201) refusals.push(body.message);
      }
    });
    return [...new Set(refusals.map((message) => message.replace(/web-\d+/, "")))];
  }

  test("Pods that come many at a time are all admitted up to the limit, and the leader's metrics tell the use", async () => {
    const [count, atOnce] = IS_FULL ? [500, 100] : [60, 30];
    const paths = await addTenant("busy", podQuota(count));
    expect(await createPods(paths, count, atOnce)).toEqual([]);
    expect(await admin.post(paths[0], pod("more"))).toMatchObject(refusal("would exceed the quota all"));
    const series = ["used", "limit"].map(
      (figure) => `pratique_tenant_quota_${figure}{tenant="busy",quota="all",resource="pods"} ${count}\n`,
    );
    await eventually("the metrics", async () => {
      const text = (await Promise.all(fleet.replicas.map(({ metrics }) => metrics()))).join("");
      return [...series, 'pratique_tenant_namespaces{tenant="busy"} 2\n'].every((line) => text.includes(line));
    });
  }, 300_000);

  test.concurrent("of twelve parallel namespaces under a limit of three, exactly three are stored", async () => {
    await addTenant("few", { namespaceOptions: { quota: 3 } }, 0);
    const replies = await times(12, (i) => admin.post(NAMESPACES, inTenant(`few-${i}`, "few")));
    expect([stored(replies).length, await countIn([`${NAMESPACES}?labelSelector=${LABEL}=few`])]).toEqual([3, 3]);
    expect(replies.find(({ status }) => status !== 201)).toMatchObject(refusal("of 3 namespaces are taken"));

    const { name } = stored(replies)[0].body.metadata;
    expect((await admin.post(NAMESPACES, inTenant(name, "few"))).body.reason).toBe("AlreadyExists");
    await admin.create(NAMESPACES, { metadata: { name: "outside" } });
    const moveIn = () => admin.patch(`${NAMESPACES}/outside`, inTenant("outside", "few"));
    expect(await moveIn()).toMatchObject(refusal("namespace quota"));
    await admin.change(`${NAMESPACES}/${name}`, inTenant(name, null));
    await eventually("the free place", async () => (await moveIn()).status === 200);
  });

  test.concurrent("the place of a Pod that a ResourceQuota refuses goes to another namespace", async () => {
    const paths = await addTenant("refused", podQuota(1));
    const quotas = `${NAMESPACES}/refused-0/resourcequotas`;
    await admin.create(quotas, { metadata: { name: "none" }, spec: { hard: { pods: 0 } } });
    await eventually("its count", async () => (await admin.get(`${quotas}/none`)).status.used);
    await eventually("its refusal", async () => (await admin.post(`${paths[0]}?dryRun=All`, pod("a"))).status === 403);
    expect(await admin.post(paths[0], pod("a"))).toMatchObject(refusal("exceeded quota: none"));
    await eventually("the place", () => admin.create(paths[1], pod("b")));
    expect(await countIn(paths)).toBe(1);
  });

  test.concurrent("a Pod keeps its place for as long as another webhook holds it up", async () => {
    const paths = await addTenant("slow", podQuota(1));
    const held = admin.post(paths[0], { ...pod(), metadata: { name: "a", labels: { slow: "yes" } } });
    await eventually("its claim", async () => (await ledgerOf("slow")).claims.length > 0 || countIn(paths));
    expect(await admin.post(paths[1], pod("b"))).toMatchObject(refusal("1 of 1 is taken"));
    expect([(await held).status, await countIn(paths)]).toEqual([201, 1]);
  });

  test.concurrent("a ledger follows its Tenant's selector, and goes with its quota", async () => {
    const only = (...values) => ({
      namespaceSelector: { matchExpressions: [{ key: "index", operator: "In", values }] },
    });
    const paths = await addTenant("moving", podQuota(2, only("0")));
    await times(2, (i) => admin.create(paths[1], pod(`free-${i}`)));
    await admin.change(`${TENANTS}/moving`, { spec: podQuota(2, only("0", "1")) });
    await eventually("the wider count", async () => (await ledgerOf("moving")).used.pods === "2");
    expect(await admin.post(paths[0], pod("a"))).toMatchObject(refusal("2 of 2 is taken"));
    await admin.change(`${TENANTS}/moving`, { spec: podQuota(2, only("0")) });
    await eventually("the narrower count", () => admin.create(paths[0], pod("a")));
    await admin.change(`${TENANTS}/moving`, { spec: { rules: [] } });
    await eventually("the ledger to go", async () => !(await ledgerOf("moving")));
  });

  test.concurrent("a Pod gets the Tenant's classes and nodes, in a form that the API server accepts", async () => {
    const priorities = "/apis/scheduling.k8s.io/v1/priorityclasses";
    await admin.create(priorities, { metadata: { name: "batch" }, value: 7, preemptionPolicy: "Never" });
    const sandbox = { metadata: { name: "sandbox" }, handler: "runsc", overhead: { podFixed: { cpu: "10m" } } };
    await admin.create("/apis/node.k8s.io/v1/runtimeclasses", sandbox);
    const spec = {
      priorityClasses: { default: "batch" },
      runtimeClasses: { default: "sandbox" },
      nodeSelector: { pool: "a" },
    };
    const [pods] = await addTenant("classy", spec, 1);
    expect((await admin.create(pods, pod("a"))).spec).toMatchObject({
      priority: 7,
      preemptionPolicy: "Never",
      overhead: { cpu: "10m" },
      nodeSelector: { pool: "a" },
    });
    const status = { conditions: [{ type: "PodScheduled", status: "True" }] };
    const pinned = { ...pod("b"), spec: { ...pod().spec, nodeName: "master" }, status };
    expect(await admin.post(pods, pinned)).toMatchObject(refusal("spec.nodeName"));
  });

  test.concurrent("Kubernetes binds a fresh volume, which is then its Tenant's and no other's", async () => {
    await addTenant("disk", { storageClasses: { default: "local" } }, 1);
    await addTenant("rival", {}, 1);
    const [size, accessModes] = [{ storage: "1Gi" }, ["ReadWriteOnce"]];
    const volume = { capacity: size, accessModes, storageClassName: "local", hostPath: { path: "/data" } };
    await admin.create(VOLUMES, { metadata: { name: "one" }, spec: volume });
    const claimsIn = (namespace) => `${NAMESPACES}/${namespace}/persistentvolumeclaims`;
    const claim = (name, spec) => ({
      metadata: { name },
      spec: { accessModes, resources: { requests: size }, ...spec },
    });
    await admin.create(claimsIn("disk-0"), claim("data"));
    await eventually(
      "the binding",
      async () => (await admin.get(`${claimsIn("disk-0")}/data`)).status.phase === "Bound",
    );
    await eventually("the label", async () => (await admin.get(`${VOLUMES}/one`)).metadata.labels[LABEL] === "disk");
    const named = claim("again", { volumeName: "one" });
    expect(await admin.post(claimsIn("rival-0"), { ...named, status: { phase: "Bound" } })).toMatchObject(
      refusal("is not this Tenant's"),
    );
    expect((await admin.post(claimsIn("disk-0"), named)).status).toBe(201);
  });

  test.concurrent("another Tenant's claim neither takes a free volume nor waits for it", async () => {
    await Promise.all(["saver", "taker"].map((name) => addTenant(name, {}, 1)));
    const [size, common] = [{ storage: "1Gi" }, { accessModes: ["ReadWriteOnce"], storageClassName: "pool" }];
    await admin.create(VOLUMES, {
      ...inTenant("spare", "saver"),
      spec: { ...common, capacity: size, hostPath: { path: "/data" } },
    });
    const claimRef = async () => (await admin.get(`${VOLUMES}/spare`)).spec.claimRef;
    const addClaim = (namespace) =>
      admin.create(`${NAMESPACES}/${namespace}/persistentvolumeclaims`, {
        metadata: { name: "data" },
        spec: { ...common, resources: { requests: size } },
      });
    await eventually("the volume", async () => (await admin.get(`${VOLUMES}/spare`)).status.phase === "Available");
    await addClaim("taker-0");
    expect(await eventually("a claimRef", claimRef)).toEqual({
      namespace: "pratique-system",
      name: "pratique:reserved",
    });
    await addClaim("saver-0");
    await eventually("its return", async () => (await claimRef())?.name !== "pratique:reserved");
    expect((await claimRef())?.namespace).not.toBe("taker-0");
  });

  test.concurrent(
    "of parallel routes and Ingresses for one host, one is stored, and a Gateway gets its class",
    async () => {
      const gatewayOptions = { allowedClasses: { default: "edge" } };
      await addTenant("web", { gatewayOptions, ingressOptions: { hostnameCollisionScope: "Tenant" } });
      const custom = (kind, name, spec) => ({ apiVersion: `${GATEWAY}/v1`, kind, metadata: { name }, spec });
      const pathOf = (i, plural) => `/apis/${GATEWAY}/v1/namespaces/web-${i % 2}/${plural}`;
      const addRoute = (i, host) =>
        admin.post(pathOf(i, "httproutes"), custom("HTTPRoute", `r${i}`, { hostnames: [host] }));
      const addIngress = (i, host) => admin.post(ingressesIn(`web-${i % 2}`), ingress(`r${i}`, host));
      expect(stored(await times(8, (i) => (i < 4 ? addRoute : addIngress)(i, "a.example.com")))).toHaveLength(1);
      expect((await addRoute(8, "b.example.com")).status).toBe(201);
      expect(await addIngress(9, "b.example.com")).toMatchObject(refusal("the HTTPRoute web-0/r8"));
      await admin.remove(`${pathOf(8, "httproutes")}/r8`);
      await eventually("the host", async () => (await addIngress(9, "b.example.com")).status === 201);

      await admin.create(`/apis/${GATEWAY}/v1/gatewayclasses`, custom("GatewayClass", "edge", {}));
      expect((await admin.create(pathOf(0, "gateways"), custom("Gateway", "a", {}))).spec.gatewayClassName).toBe(
        "edge",
      );
    },
  );

  test("nothing that the replicas did was forbidden", () => {
    const lines = fleet.replicas.flatMap(({ logs }) => logs.map((line) => JSON.stringify(line)));
    expect(lines.filter((line) => /forbidden/i.test(line))).toEqual([]);
  });

  test.runIf(IS_FULL)(
    "with no leader, Pods are admitted up to the limit, and the next leader counts them once",
    async () => {
      const paths = await addTenant("alone", podQuota(1200));
      await eventually("the count", async () => (await ledgerOf("alone")).namespaces.length === 2);
      const leaders = [...fleet.replicas];
      await fleet.add(["--role", "admission"]);
      await Promise.all(leaders.map((replica) => fleet.remove(replica)));
      expect(await createPods(paths, 1200, 50)).toEqual([]);
      expect(await admin.post(paths[0], pod("more"))).toMatchObject(refusal("1200 of 1200 is taken"));
      await fleet.add();
      await eventually("the count", async () => (await ledgerOf("alone")).claims.length === 0);
      expect((await ledgerOf("alone")).used).toEqual({ pods: "1200" });
    },
    600_000,
  );
});
