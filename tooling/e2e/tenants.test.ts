import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { scratchFolder } from "./command.fixture.js";
import { Fleet } from "./fleet.fixture.js";
import { kubeconfigFor, startReplica } from "./replicas.fixture.js";
import {
  caller,
  grant,
  ingress,
  ingressesIn,
  installFor,
  LABEL,
  LEDGERS,
  NAMESPACES,
  pod,
  podsIn,
  RBAC,
  tenant,
  TENANTS,
  user,
} from "./tenants.fixture.js";

/** It must outlast the 7 s for which a request waits for a reserved place, on a busy machine too. */
const RESERVATION_SECONDS = 12;
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const stored = (replies) => replies.filter(({ status }) => status === 201);
const refusal = (text) => ({ status: 403, body: { message: expect.stringContaining(text) } });
const resourcesOf = (webhooks) => webhooks.flatMap(({ rules }) => rules.flatMap(({ resources }) => resources));
const owner = (name) => ({ owners: [{ kind: "User", name }] });

describe.skipIf(!hasPrograms())("Tenants, served by two replicas with the least rights", () => {
  const folder = scratchFolder();
  let plane, fleet, admin;

  beforeAll(async () => {
    plane = await ControlPlane.start();
    admin = caller(plane);
    await installFor(admin, "pratique");
    // No controller runs that would aggregate Kubernetes' own rules into it.
    const rules = [{ apiGroups: [""], resources: ["pods", "serviceaccounts"], verbs: ["*"] }];
    await admin.change(`${RBAC}/clusterroles/admin`, { aggregationRule: null, rules });
    const kubeconfig = folder.write("kubeconfig", kubeconfigFor(plane, { as: "pratique" }));
    const args = ["--reservation-seconds", String(RESERVATION_SECONDS), "--ignore-namespace", "ignored"];
    fleet = await Fleet.start(plane, args, { kubeconfig });
    await eventually("the webhooks", async () => {
      return (
        (await admin.post(`${NAMESPACES}?dryRun=All`, { metadata: { name: "a", labels: { [LABEL]: "none" } } }))
          .status === 403
      );
    });
  });

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
    folder.remove();
  });

  const addNamespace = (name, of, labels) =>
    admin.create(NAMESPACES, { metadata: { name, labels: { [LABEL]: of, ...labels } } });
  const statusOf = async (name) => (await admin.get(`${TENANTS}/${name}`)).status;
  const until = (probe) => expect.poll(probe, { timeout: 60_000, interval: 100 });
  const countIn = async (paths) =>
    (await Promise.all(paths.map((path) => admin.get(path)))).flatMap(({ items }) => items).length;
  const bindingsIn = async (namespace) => (await admin.get(`${RBAC}/namespaces/${namespace}/rolebindings`)).items;
  const grantsIn = async (namespace) =>
    (await bindingsIn(namespace))
      .map(({ roleRef, subjects }) => `${roleRef.name}: ${subjects.map(({ name }) => name).join()}`)
      .sort();

  /** A Tenant whose namespaces share a number of Pods. Gives the paths of their Pods. */
  async function withQuota(name, pods, count = 3) {
    await admin.create(TENANTS, tenant(name, { rules: [{ quota: [{ name: "all", hard: { pods } }] }] }));
    await times(count, (i) => addNamespace(`${name}-${i}`, name));
    return times(count, (i) => podsIn(`${name}-${i}`));
  }

  test("with no Tenant, it watches Tenants and Namespaces, and hears only of what has the label", async () => {
    for (const replica of fleet.replicas) {
      const kinds = [...(await replica.metrics()).matchAll(/^pratique_cached_objects\{kind="[^"]*?(\w+)"/gm)].map(
        ([, kind]) => kind,
      );
      expect(new Set(kinds.filter((kind) => !/Lease|Secret|WebhookConfiguration/.test(kind)))).toEqual(
        new Set(["Tenant", "TenantOwner", "Namespace"]),
      );
    }
    // A replica asks for everything until it has seen that there is no Tenant, and the leader follows a moment later.
    await until(async () => resourcesOf((await fleet.registered()).flatMap(({ webhooks }) => webhooks))).not.toContain(
      "*",
    );
    for (const { kind, webhooks } of await fleet.registered()) {
      const kinds = kind.startsWith("Mutating") ? ["tenants"] : ["tenants", "tenantowners"];
      expect(new Set(resourcesOf(webhooks).map((resource) => resource.split("/")[0]))).toEqual(
        new Set(["namespaces", ...kinds]),
      );
      const unselective = webhooks.filter(
        ({ namespaceSelector, objectSelector }) => !JSON.stringify([namespaceSelector, objectSelector]).includes(LABEL),
      );
      expect(new Set(resourcesOf(unselective))).toEqual(new Set(kinds));
    }
    expect(await admin.isGone(`${RBAC}/clusterrolebindings/pratique-namespace-creator`)).toBe(true);
  });

  test("a server that may not read Tenants or Namespaces stays unready, and says what it needs", async () => {
    const replica = await startReplica([
      "--kubeconfig",
      folder.write("nobody", kubeconfigFor(plane, { as: "nobody" })),
    ]);
    try {
      await until(() => JSON.stringify(replica.logs)).toContain("or serve with --no-tenants");
      expect(await replica.isReady()).toBe(false);
    } finally {
      await replica.stop("SIGKILL");
    }
  });

  test("an owner makes a namespace and works in it, under the Tenant's rules", async () => {
    const rules = [
      {
        enforce: {
          action: "allow",
          workloads: {
            registries: [{ exp: "^web:" }],
            resources: { requests: { cpu: { policy: "Default", value: "50m" } } },
          },
        },
      },
      { enforce: { action: "audit", workloads: { registries: [{ exp: ":1$" }] } } },
    ];
    await admin.create(TENANTS, tenant("shop", { ...owner("ada"), rules }));
    const ada = caller(plane, "ada");
    const made = await eventually("ada's namespace", () => ada.create(NAMESPACES, { metadata: { name: "shop" } }));
    expect(made.metadata.labels[LABEL]).toBe("shop");
    const { spec } = await eventually("ada's Pod", () => ada.create(podsIn("shop"), pod("web")));
    expect(spec.containers[0].resources.requests).toEqual({ cpu: "50m" });
    expect(await ada.post(podsIn("shop"), pod("bad", "other:2"))).toMatchObject(
      refusal('the image "other:2" is not allowed by Tenant shop'),
    );
    expect(await ada.post(podsIn("default"), pod("web"))).toMatchObject(refusal("cannot create"));
    await eventually("ada's edit", () => ada.change(`${NAMESPACES}/shop`, { metadata: { labels: { env: "dev" } } }));

    const template = { metadata: { labels: { a: "b" } }, spec: pod("bad", "other:2").spec };
    const deployment = { metadata: { name: "bad" }, spec: { selector: { matchLabels: { a: "b" } }, template } };
    expect(await admin.post("/apis/apps/v1/namespaces/shop/deployments", deployment)).toMatchObject({
      status: 201,
      warnings: [expect.stringContaining('"other:2"')],
    });
    await until(async () => (await admin.get(`${NAMESPACES}/shop/events`)).items).toMatchObject([
      { reason: "TenantAudit", involvedObject: { name: "web" } },
    ]);
    await until(async () => (await plane.kubectl(["get", "tenants"])).stdout).toMatch(
      /NAMESPACES +READY +AGE\nshop +1 +True/,
    );
    expect((await plane.kubectl(["explain", "tenant.spec.rules.enforce.action"])).stdout).toContain("By default deny");
  });

  test("with a Tenant, the webhooks select only Tenants, Namespaces, and the namespaces and volumes that have the label", async () => {
    for (const { kind, webhooks } of await fleet.registered()) {
      const kinds = kind.startsWith("Mutating") ? ["tenants"] : ["tenants", "tenantowners"];
      const unselective = webhooks.filter(
        ({ namespaceSelector, objectSelector }) => !JSON.stringify([namespaceSelector, objectSelector]).includes(LABEL),
      );
      const resources = resourcesOf(unselective).filter((resource) => !resource.startsWith("namespaces/"));
      expect(new Set(resources)).toEqual(new Set(["namespaces", ...kinds]));
    }
  });

  test("even with every right to namespaces, an owner cannot take another's or shed the label", async () => {
    await admin.create(TENANTS, tenant("lab", owner("lou")));
    await addNamespace("lab", "lab");
    await grant(admin, "ada", [
      { apiGroups: [""], resources: ["namespaces", "namespaces/status", "namespaces/finalize"], verbs: ["*"] },
    ]);
    const ada = caller(plane, "ada");
    // Every owner may get a Namespace, so only a list shows the new role.
    await eventually("ada's rights", () => ada.get(NAMESPACES));
    for (const [name, label] of [
      ["lab", "shop"],
      ["default", "shop"],
      ["shop", "lab"],
      ["shop", undefined],
    ]) {
      for (const route of ["", "/status", "/finalize"]) {
        const namespace = await admin.get(`${NAMESPACES}/${name}`);
        namespace.metadata.labels[LABEL] = label;
        expect(await ada.send("PUT", `${NAMESPACES}/${name}${route}`, namespace), `${name}${route}`).toMatchObject(
          refusal(LABEL),
        );
      }
    }
    expect(await ada.patch(`${NAMESPACES}/shop`, { metadata: { labels: null } })).toMatchObject(refusal(LABEL));
    expect(await ada.patch(`${NAMESPACES}/lab`, { metadata: { labels: { a: "b" } } })).toMatchObject(
      refusal("their own Tenants"),
    );
    expect(await ada.post(NAMESPACES, { metadata: { name: "more", labels: { [LABEL]: "lab" } } })).toMatchObject(
      refusal("does not own"),
    );
  });

  test("an invalid Tenant is refused, and so is one that would grant what its writer or the controller may not", async () => {
    const metadata = (kind) => ({ rules: [{ enforce: { metadata: [{ kinds: [kind], labels: { a: {} } }] } }] });
    const refused = (spec, as = admin) => as.post(`${TENANTS}?dryRun=All`, tenant("new", spec));
    expect(await refused({ ingressOptions: { allowedHostnames: { allowedRegex: "(" } } })).toMatchObject(
      refusal("not valid RE2"),
    );
    expect(await refused(metadata("Node"))).toMatchObject(refusal("cluster-scoped"));
    expect(await refused(metadata("Deployment"))).toMatchObject(refusal('no kind "Deployment" in v1'));
    const viewers = (role) => ({ owners: [{ kind: "User", name: "sam", clusterRoles: [role] }] });
    expect(await refused(viewers("cluster-admin"))).toMatchObject(
      refusal('Pratique may not bind the ClusterRole "cluster-admin"'),
    );

    await grant(admin, "sam", [
      { apiGroups: ["pratique.dev"], resources: ["tenants"], verbs: ["create"] },
      {
        apiGroups: ["rbac.authorization.k8s.io"],
        resources: ["clusterroles"],
        resourceNames: ["view"],
        verbs: ["bind"],
      },
    ]);
    await until(async () => (await refused(viewers("view"), caller(plane, "sam"))).status).toBe(201);
    expect(await refused(owner("sam"), caller(plane, "sam"))).toMatchObject(
      refusal('"sam" may not bind the ClusterRole "admin"'),
    );
    const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" };
    const binding = { metadata: { name: "all" }, roleRef, subjects: [user("sam")] };
    expect(await caller(plane, "pratique").post(`${RBAC}/namespaces/lab/rolebindings`, binding)).toMatchObject(
      refusal("not currently held"),
    );
  });

  test("RoleBindings are kept, repaired and removed, and never made where the controller must not act", async () => {
    const permissions = {
      bindings: [{ clusterRoleName: "view", subjects: [{ kind: "Group", name: "on-call" }] }],
      promotions: [{ clusterRoles: ["edit"] }],
    };
    const owners = [{ kind: "User", name: "oli", clusterRoles: ["admin"] }];
    await admin.create(
      TENANTS,
      tenant("ops", { owners, rules: [{ namespaceSelector: { matchLabels: { env: "prod" } }, permissions }] }),
    );
    await admin.change(`${NAMESPACES}/kube-system`, { metadata: { labels: { [LABEL]: "ops" } } });
    await admin.change(`${NAMESPACES}/pratique-system`, { metadata: { labels: { [LABEL]: "ops" } } });
    await Promise.all([
      addNamespace("ignored", "ops"),
      addNamespace("ops-dev", "ops"),
      ...["ops-a", "ops-b"].map((name) => addNamespace(name, "ops", { env: "prod" })),
    ]);
    for (const home of ["ops-a", "ops-dev"]) {
      await admin.create(`${NAMESPACES}/${home}/serviceaccounts`, {
        metadata: { name: `ci-${home}`, labels: { "pratique.dev/promote": "true" } },
      });
    }
    const all = ["admin: oli", "edit: ci-ops-a", "view: on-call"];
    await until(() => grantsIn("ops-b")).toEqual(all);
    await until(() => grantsIn("ops-dev")).toEqual(["admin: oli"]);

    const [first, second, third] = (await bindingsIn("ops-b")).map(
      ({ metadata }) => `${RBAC}/namespaces/ops-b/rolebindings/${metadata.name}`,
    );
    await admin.remove(first);
    await admin.change(second, { subjects: [user("mallory")] });
    await until(() => grantsIn("ops-b")).toEqual(all);
    await admin.change(third, { metadata: { labels: null }, subjects: [user("mallory")] });
    await until(() => grantsIn("ops-b")).toEqual(all);
    // As 0.1.0 made them. Without this label, every thread would cache them.
    await admin.change(third, { metadata: { labels: { "pratique.dev/role-binding": null } } });
    await until(async () => (await admin.get(third)).metadata.labels["pratique.dev/role-binding"]).toBe("true");

    await admin.change(`${NAMESPACES}/ops-a`, { metadata: { labels: { [LABEL]: null } } });
    await until(() => Promise.all(["ops-a", "ops-b"].map(grantsIn))).toEqual([[], ["admin: oli", "view: on-call"]]);
    for (const name of ["kube-system", "pratique-system", "ignored"])
      expect((await grantsIn(name)).join()).not.toContain("oli");
    await until(async () => (await statusOf("ops")).namespaces).toEqual(["ops-b", "ops-dev"]);
  });

  test("a Tenant stays while it has namespaces, and takes its owners' rights with it", async () => {
    await admin.remove(`${TENANTS}/ops`);
    await until(async () => (await statusOf("ops")).conditions).toMatchObject([
      { status: "False", reason: "Terminating" },
    ]);
    expect(await grantsIn("ops-dev")).toEqual(["admin: oli"]);
    for (const name of ["ops-b", "ops-dev"])
      await admin.change(`${NAMESPACES}/${name}`, { metadata: { labels: { [LABEL]: null } } });
    await eventually("the Tenant to go", () => admin.isGone(`${TENANTS}/ops`));
    await until(() => grantsIn("ops-dev")).toEqual([]);
    await until(
      async () => (await admin.get(`${RBAC}/clusterrolebindings/pratique-namespace-creator`)).subjects,
    ).toEqual(["ada", "lou"].map(user));
  });

  test("managed metadata reaches what exists, is repaired, and goes when it is no longer managed", async () => {
    const manage = (labels) =>
      admin.change(`${TENANTS}/lab`, {
        spec: { rules: [{ enforce: { metadata: [{ kinds: ["Namespace", "Pod"], labels }] } }] },
      });
    const paths = [`${NAMESPACES}/lab`, `${podsIn("lab")}/old`];
    const values = () => Promise.all(paths.map(async (path) => (await admin.get(path)).metadata.labels?.cost));
    await admin.create(podsIn("lab"), pod("old"));
    await manage({ cost: { managed: "{{ .tenant.metadata.name }}" } });
    await until(async () => (await statusOf("lab")).conditions[0].message).toContain('cannot patch resource "pods"');
    await grant(admin, "pratique", [{ apiGroups: [""], resources: ["pods"], verbs: ["patch"] }]);
    await until(values).toEqual(["lab", "lab"]);

    await admin.create(podsIn("lab"), pod("new"));
    paths.push(`${podsIn("lab")}/new`);
    await admin.change(`${paths[1]}/status`, { metadata: { labels: { cost: "free" } } });
    await until(values).toEqual(["lab", "lab", "lab"]);
    await manage({ other: {} });
    await until(values).toEqual([undefined, undefined, undefined]);
    await until(async () => (await admin.get(LEDGERS)).items).toEqual([]);
    await until(async () => (await statusOf("lab")).conditions[0].status).toBe("True");
  });

  test("of 50 parallel Pods over three namespaces with a quota of 10, exactly 10 are stored, and deleting one frees its place", async () => {
    const paths = await withQuota("race", 10);
    expect(stored(await times(20, (i) => admin.post(`${paths[0]}?dryRun=All`, pod(`dry-${i}`))))).toHaveLength(20);
    const replies = await times(50, (i) => admin.post(paths[i % 3], pod(`web-${i}`)));
    expect([stored(replies).length, await countIn(paths)]).toEqual([10, 10]);
    for (const reply of replies)
      if (reply.status !== 201) expect(reply).toMatchObject(refusal("would exceed the quota all"));
    expect(await admin.post(`${paths[0]}?dryRun=All`, pod("dry"))).toMatchObject(refusal("10 of 10 is taken"));
    await until(async () => (await statusOf("race")).quotas).toEqual([
      { name: "all", hard: { pods: "10" }, used: { pods: "10" } },
    ]);
    const lowered = { spec: { rules: [{ quota: [{ name: "all", hard: { pods: 9 } }] }] } };
    expect(await admin.patch(`${TENANTS}/race`, lowered)).toMatchObject(
      refusal("cannot be lowered to 9 while 10 is used"),
    );

    const { namespace, name } = stored(replies)[0].body.metadata;
    await admin.remove(`${podsIn(namespace)}/${name}`);
    await eventually("the free place", () => admin.create(paths[1], pod("next")));
    expect((await admin.post(paths[2], pod("last"))).status).toBe(403);
  });

  test("of 20 parallel Ingresses for one host and path, exactly one is stored, and deleting it frees them", async () => {
    await admin.create(TENANTS, tenant("web", { ingressOptions: { hostnameCollisionScope: "Tenant" } }));
    await times(2, (i) => addNamespace(`web-${i}`, "web"));
    const paths = ["web-0", "web-1"].map(ingressesIn);
    for (const round of ["first", "second"]) {
      const replies = await times(20, (i) => admin.post(paths[i % 2], ingress(`${round}-${i}`, "one.example.com")));
      expect([stored(replies).length, await countIn(paths)]).toEqual([1, 1]);
      for (const reply of replies)
        if (reply.status !== 201) expect(reply).toMatchObject(refusal('"one.example.com" with the path "/" collides'));
      const { namespace, name } = stored(replies)[0].body.metadata;
      await admin.remove(`${ingressesIn(namespace)}/${name}`);
      await until(async () => (await admin.get(LEDGERS)).items.filter(({ spec }) => spec.host)).toEqual([]);
    }
  });

  test("a place that was reserved for what another webhook denied comes back, and a retry takes no second one", async () => {
    const [pods] = await withQuota("denied", 2, 1);
    // It trusts no certificate of ours, so each call fails, and it fails closed.
    const webhook = {
      name: "refuses.example.com",
      clientConfig: { url: fleet.balancer.url },
      rules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["CREATE"], resources: ["pods", "ingresses"] }],
      objectSelector: { matchLabels: { refuse: "me" } },
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
    };
    await admin.create("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", {
      metadata: { name: "other" },
      webhooks: [webhook],
    });
    const doomed = (object) => ({ ...object, metadata: { ...object.metadata, labels: { refuse: "me" } } });
    await until(async () => (await admin.post(`${pods}?dryRun=All`, doomed(pod("a")))).status).toBe(500);

    for (let retries = 0; retries < 3; retries++) expect((await admin.post(pods, doomed(pod("a")))).status).toBe(500);
    await admin.create(pods, pod("b"));
    await admin.post(pods, doomed(pod("a")));
    expect(await admin.post(pods, pod("c"))).toMatchObject(refusal("2 of 2 is taken"));
    await admin.post(ingressesIn("web-0"), doomed(ingress("a", "two.example.com")));
    expect(await admin.post(ingressesIn("web-0"), ingress("b", "two.example.com"))).toMatchObject(refusal("web-0/a"));

    await eventually("the Pod's place", () => admin.create(pods, pod("c")));
    await eventually("the host", () => admin.create(ingressesIn("web-0"), ingress("b", "two.example.com")));
  });

  test("nothing that the replicas did was forbidden, except the patch that the test had not allowed yet", () => {
    const forbidden = fleet.replicas
      .flatMap(({ logs }) => logs.map((line) => JSON.stringify(line)))
      .filter((line) => /forbidden/i.test(line));
    expect(forbidden.filter((line) => !line.includes("tenant-managed-metadata"))).toEqual([]);
  });

  test("killing the leader midway never lets too many in, and the quota can be filled afterwards", async () => {
    const paths = await withQuota("crash", 10);
    await admin.create(paths[0], pod("first"));
    const leader = await eventually("a leader", async () => {
      for (const replica of fleet.replicas)
        if (/^pratique_leader\{lease="pratique-leader"\} 1$/m.test(await replica.metrics())) return replica;
    });
    const calls = Array.from({ length: 50 }, (_, i) => admin.post(paths[i % 3], pod(`web-${i}`)));
    await Promise.race(calls);
    await fleet.remove(leader, "SIGKILL");
    await Promise.all(calls);

    let next = 0;
    await eventually("the quota to be full, with no reservation open", async () => {
      await admin.post(paths[0], pod(`late-${next++}`));
      const { spec } = (await admin.get(LEDGERS)).items.find((ledger) => ledger.spec.quota?.tenant === "crash");
      return spec.quota.claims.length === 0 && Number(spec.quota.used.pods) >= 10;
    });
    expect(await countIn(paths)).toBe(10);
  });
});
