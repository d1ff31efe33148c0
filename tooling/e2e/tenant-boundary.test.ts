import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { removeInstallation } from "../../apps/server/src/removal.js";
import { ControlPlane, eventually, hasPrograms, serverIsBefore } from "../control-plane/index.js";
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
} from "./tenants.fixture.js";

const ADMISSION = "/apis/admissionregistration.k8s.io/v1";
const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const CREATOR = `${RBAC}/clusterrolebindings/pratique-namespace-creator`;
const GUARD = `${ADMISSION}/validatingadmissionpolicybindings/pratique-namespace-creator`;
const ENFORCE = "pod-security.kubernetes.io/enforce";
/** `TENANT_GUARD=webhook` runs these tests as on Kubernetes before 1.30, which has no ValidatingAdmissionPolicy. */
const hasPolicies = process.env.TENANT_GUARD !== "webhook" && !serverIsBefore("1.30");
const WITHOUT_POLICIES = [
  "--disable-admission-plugins=ValidatingAdmissionPolicy",
  "--runtime-config=admissionregistration.k8s.io/v1/validatingadmissionpolicies=false,admissionregistration.k8s.io/v1/validatingadmissionpolicybindings=false",
];

const refusal = (text, status = 403) => ({ status, body: { message: expect.stringContaining(text) } });
const byGuard = (text) => (hasPolicies ? refusal(text) : refusal("no-reserved-name.pratique.dev", 500));
const until = (probe) => expect.poll(probe, { timeout: 60_000, interval: 100 });
const labelled = (name, labels) => ({ metadata: { name, labels: { [LABEL]: "shop", ...labels } } });

describe.skipIf(!hasPrograms())("an owner stays inside the Tenant", () => {
  const folder = scratchFolder();
  const rules = [
    { enforce: { action: "allow", metadata: [{ kinds: ["Namespace"], labels: { cost: { managed: "shop" } } }] } },
    { namespaceSelector: { matchLabels: { env: "prod" } }, quota: [{ name: "all", hard: { pods: 2 } }] },
  ];
  const spec = { owners: [{ kind: "User", name: "ada" }], ingressOptions: { hostnameCollisionScope: "Tenant" }, rules };
  let plane, fleet, admin, ada, kubeconfig;

  const bindingsIn = async (namespace) => (await admin.get(`${RBAC}/namespaces/${namespace}/rolebindings`)).items;
  const creators = async () => ((await admin.send("GET", CREATOR)).body.subjects ?? []).map(({ name }) => name);
  const message = async () => (await admin.get(`${TENANTS}/shop`)).status?.conditions[0].message;
  const tryNamespace = (namespace, as = ada) => as.post(`${NAMESPACES}?dryRun=All`, namespace);
  /** The first answer that is not RBAC's, which hears of a binding a moment after it is stored. */
  const onceAuthorized = (namespace) =>
    eventually("the right", async () => {
      const reply = await tryNamespace(namespace);
      return !reply.body.message?.includes("cannot create") && reply;
    });

  /** Resolves once the API server has authorized the request and waits for its body. The result sends that. */
  async function begin(as, method, path, type) {
    const headers = { authorization: `Bearer ${plane.token}`, "impersonate-user": as, "content-type": type };
    const options = { method, ca: readFileSync(plane.caFile), headers: { ...headers, expect: "100-continue" } };
    const outgoing = request(plane.url + path, options);
    await once(outgoing, "continue");
    return async (body) => {
      const [response] = await once(outgoing.end(JSON.stringify(body)), "response");
      return response.resume().statusCode;
    };
  }

  beforeAll(async () => {
    plane = await ControlPlane.start(hasPolicies || serverIsBefore("1.30") ? [] : WITHOUT_POLICIES);
    [admin, ada] = [caller(plane), caller(plane, "ada")];
    await installFor(admin, "pratique");
    const ownRules = [{ apiGroups: [""], resources: ["pods"], verbs: ["*"] }];
    await admin.change(`${RBAC}/clusterroles/admin`, { aggregationRule: null, rules: ownRules });
    kubeconfig = folder.write("kubeconfig", kubeconfigFor(plane, { as: "pratique" }));
  });

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
    folder.remove();
  });

  test("no owner gets a right while no webhook is registered", async () => {
    await admin.create(TENANTS, tenant("shop", spec));
    await admin.create(NAMESPACES, labelled("shop", { env: "prod", [ENFORCE]: "baseline" }));
    await admin.create(NAMESPACES, labelled("excluded"));
    const replica = await startReplica(["--kubeconfig", kubeconfig]);
    try {
      await until(message).toContain("owners get no new rights until the webhook configurations");
      await until(async () => (await admin.get(`${NAMESPACES}/shop`)).metadata.labels.cost).toBe("shop");
      expect([await creators(), await bindingsIn("shop")]).toEqual([[], []]);
    } finally {
      await replica.stop();
    }
  });

  test("from the first moment of the right to create namespaces, a name that the webhooks skip is refused", async () => {
    const args = ["--ignore-namespace", "ignored", "--exclude-namespace", "excluded", "--exclude-namespace", "later"];
    const starting = Fleet.start(plane, args, { kubeconfig, count: 1 }).then((started) => (fleet = started));
    const first = await onceAuthorized(labelled("later"));
    await starting;
    expect(first).toMatchObject(byGuard("name is reserved"));
    for (const name of ["ignored", "kube-shop"]) {
      for (const namespace of [labelled(name), { metadata: { name } }])
        expect(await tryNamespace(namespace)).toMatchObject(byGuard("name is reserved"));
    }
    expect((await tryNamespace({ metadata: { generateName: "kube-" } })).status).toBeGreaterThan(400);
    expect((await tryNamespace({ metadata: { name: "shop-dev" } })).status).toBe(201);
    await until(async () => (await bindingsIn("shop")).length).toBe(2);
    expect(await bindingsIn("excluded")).toEqual([]);
  });

  test("the guard leaves alone those who own no Tenant", async () => {
    await grant(admin, "creator", [{ apiGroups: [""], resources: ["namespaces"], verbs: ["create"] }]);
    await grant(admin, "labeller", [{ apiGroups: [""], resources: ["namespaces"], verbs: ["patch"] }]);
    const label = () => caller(plane, "labeller").patch(`${NAMESPACES}/kube-system?dryRun=All`, labelled());
    await until(async () => (await label()).status).toBe(200);
    await grant(admin, "operator", [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }]);
    for (const name of [undefined, "creator", "operator", "pratique"])
      await until(async () => (await tryNamespace({ metadata: { name: "later" } }, caller(plane, name))).status).toBe(
        201,
      );
  });

  test.each([
    ["clusterrolebindings", 'the ClusterRoleBinding "left-over"'],
    ["namespaces/kube-system/rolebindings", 'the RoleBinding "kube-system/left-over"'],
  ])(
    "an owner cannot create the namespace of a ServiceAccount that has rights waiting in %s",
    async (path, grantor) => {
      const { metadata } = await admin.create(`${RBAC}/${path}`, {
        metadata: { name: "left-over" },
        roleRef: { kind: "ClusterRole", name: "cluster-admin" },
        subjects: [{ kind: "ServiceAccount", namespace: "gitops", name: "deployer" }],
      });
      const create = (as) => tryNamespace(labelled("gitops"), as);
      await until(create).toMatchObject(refusal(`${grantor} gives rights`));
      expect((await create(admin)).status).toBe(201);
      await admin.remove(`${RBAC}/${path}/${metadata.name}`);
      await until(create).toMatchObject({ status: 201 });
    },
  );

  test("the guard holds for a request that is under way when its sender ceases to be an owner", async () => {
    await admin.create(TENANTS, tenant("brief", { owners: [{ kind: "User", name: "eve" }] }));
    const read = async () => (await caller(plane, "eve").send("GET", `${NAMESPACES}/kube-system`)).status;
    await until(read).toBe(200);
    const patch = await begin("eve", "PATCH", `${NAMESPACES}/kube-system?dryRun=All`, "application/merge-patch+json");
    const create = await begin("eve", "POST", `${NAMESPACES}?dryRun=All`, "application/json");
    await admin.remove(`${TENANTS}/brief`);
    await until(read).toBe(403);
    const statuses = [await patch({ metadata: { labels: { a: "b" } } }), await create({ metadata: { name: "later" } })];
    expect(statuses).toEqual(Array(2).fill(hasPolicies ? 403 : 500));
  });

  test.skipIf(!hasPolicies)(
    "a guard that is deleted comes back, and one that is disabled takes the right with it",
    async () => {
      const { metadata: before } = await admin.get(CREATOR);
      await admin.remove(GUARD);
      await eventually("the guard", () => admin.get(GUARD));
      // With nothing else to do, the leader looks at the edit before the API server has read it.
      await eventually("the right to go and come back", async () => {
        const { metadata, subjects } = await admin.get(CREATOR);
        return metadata.resourceVersion !== before.resourceVersion && subjects;
      });
      await admin.change(GUARD, { spec: { matchResources: { objectSelector: { matchLabels: { never: "set" } } } } });
      await until(message).toContain("does not apply the guard");
      expect(await creators()).toEqual([]);
      await admin.remove(GUARD);
      await until(creators).toEqual(["ada"]);
      expect(await onceAuthorized(labelled("later"))).toMatchObject(byGuard("name is reserved"));
    },
  );

  test("the labels that rules and Pod Security read are not for an owner, or anyone whom an owner binds", async () => {
    const path = `${NAMESPACES}/shop`;
    await grant(admin, "ada", [
      { apiGroups: [""], resources: ["namespaces/status", "namespaces/finalize"], verbs: ["update"] },
    ]);
    await grant(admin, "friend", [{ apiGroups: [""], resources: ["namespaces"], verbs: ["patch"] }], "shop");
    for (const labels of [{ env: "dev" }, { [ENFORCE]: "privileged" }]) {
      const why = refusal("it takes an administrator");
      for (const route of ["", "/status", "/finalize"]) {
        const namespace = await admin.get(path);
        Object.assign(namespace.metadata.labels, labels);
        await until(() => ada.send("PUT", path + route, namespace)).toMatchObject(why);
      }
      await until(() => caller(plane, "friend").patch(path, { metadata: { labels } })).toMatchObject(why);
      expect((await caller(plane, "operator").patch(`${path}?dryRun=All`, { metadata: { labels } })).status).toBe(200);
    }
  });

  test("a guarded label is not for someone whose RoleBinding goes while their request is under way", async () => {
    const path = `${NAMESPACES}/shop/status?dryRun=All`;
    await grant(admin, "guest", [{ apiGroups: [""], resources: ["namespaces/status"], verbs: ["patch"] }], "shop");
    const touch = async () => (await caller(plane, "guest").patch(path, {})).status;
    await until(touch).toBe(200);
    const body = { metadata: { labels: { [ENFORCE]: "privileged" } } };
    expect(await caller(plane, "guest").patch(path, body)).toMatchObject(refusal("it takes an administrator"));
    const patch = await begin("guest", "PATCH", path, "application/merge-patch+json");
    const { metadata } = (await bindingsIn("shop")).find(({ subjects }) => subjects[0].name === "guest");
    await admin.remove(`${RBAC}/namespaces/shop/rolebindings/${metadata.name}`);
    await until(touch).toBe(403);
    expect(await patch(body)).toBe(403);
  });

  test("a route is taken in every spelling, also by a ledger that holds it as it was written", async () => {
    const at = (name, path) => {
      const made = ingress(name, "shop.example.com");
      made.spec.rules[0].http.paths[0].path = path;
      return made;
    };
    const replies = await Promise.all(
      ["/api", "/api/", "/api", "/api/"].map((path, i) => admin.post(ingressesIn("shop"), at(`api-${i}`, path))),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 403, 403, 403]);

    const { metadata } = (await admin.get(LEDGERS)).items.find((ledger) => ledger.spec.host);
    const claim = {
      namespace: "shop",
      name: "earlier",
      paths: [],
      attempts: [{ ticket: "t", uid: "u", paths: ["/old/"] }],
    };
    await admin.send(
      "PATCH",
      `${LEDGERS}/${metadata.name}`,
      [{ op: "add", path: "/spec/host/claims/-", value: claim }],
      { "content-type": "application/json-patch+json" },
    );
    expect(await admin.post(ingressesIn("shop"), at("new", "/old"))).toMatchObject(refusal("shop/earlier"));
  });

  test("when the ledgers' CRD is deleted, the quota is counted again and still holds", async () => {
    await eventually("a Pod", () => ada.create(podsIn("shop"), pod("first")));
    const { metadata } = await admin.remove(`${DEFINITIONS}/tenantledgers.pratique.dev`);
    await eventually(
      "a new CRD",
      async () => (await admin.get(`${DEFINITIONS}/tenantledgers.pratique.dev`)).metadata.uid !== metadata.uid,
    );
    await eventually("a second Pod", () => ada.create(podsIn("shop"), pod("second")));
    expect(await ada.post(podsIn("shop"), pod("third"))).toMatchObject(refusal("2 of 2 is taken"));
  });

  test("when the Tenants' CRD is deleted by force, the namespace stays, closed, until its Tenant is back", async () => {
    await grant(admin, "friend", [{ apiGroups: [""], resources: ["pods"], verbs: ["*"] }], "shop");
    const friend = caller(plane, "friend");
    await admin.remove(`${DEFINITIONS}/tenants.pratique.dev`);
    await until(message).toContain("it stays while it has namespaces");
    await admin.change(`${TENANTS}/shop`, { metadata: { finalizers: null } });
    await until(() => friend.post(`${podsIn("shop")}?dryRun=All`, pod("new"))).toMatchObject(refusal("no such Tenant"));
    await friend.remove(`${podsIn("shop")}/second`);

    await until(creators).toEqual([]);
    await eventually("the Tenant", () => admin.create(TENANTS, tenant("shop", spec)));
    await eventually("a Pod", () => ada.create(podsIn("shop"), pod("new")));
    expect(await admin.get(`${NAMESPACES}/shop`)).toMatchObject({
      metadata: { labels: { [LABEL]: "shop", cost: "shop" } },
      status: { phase: "Active" },
    });
  });

  test("the guard holds with no replica and no webhook", async () => {
    await until(creators).toEqual(["ada"]);
    await fleet.remove(fleet.replicas[0], "SIGKILL");
    expect(await onceAuthorized(labelled("later"))).toMatchObject(byGuard("name is reserved"));
    for (const phase of ["mutating", "validating"])
      await admin.remove(`${ADMISSION}/${phase}webhookconfigurations/pratique`);
    await until(() => tryNamespace({ metadata: { name: "free" } })).toMatchObject(byGuard("must belong to a Tenant"));
  });

  test("uninstall takes back every right that Tenants gave, then the guard, and leaves their namespaces", async () => {
    const granted = async () => {
      const lists = ["clusterroles", "clusterrolebindings", "rolebindings"].map((kind) => admin.get(`${RBAC}/${kind}`));
      const names = (await Promise.all(lists)).flatMap(({ items }) => items.map(({ metadata }) => metadata.name));
      return names.filter((name) => /^pratique(:|-namespace-)/.test(name));
    };
    expect((await granted()).filter((name) => name === "pratique:tenant:shop")).toHaveLength(2);
    // The killed replica's Lease would only be waited for.
    await admin.remove("/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases");
    const patch = await begin("ada", "PATCH", `${NAMESPACES}/kube-system?dryRun=All`, "application/merge-patch+json");
    let endDraining;
    const clock = {
      now: Date.now,
      setTimer: (ms, end) => (ms === 60_000 ? (endDraining = end) : setTimeout(end, ms), () => {}),
    };
    const removal = removeInstallation(
      { kubeconfig: plane.kubeconfig },
      { id: "pratique", namespace: "pratique-system", clock },
    );
    await eventually("the wait for requests under way", () => endDraining);
    expect(await granted()).toEqual([]);
    expect(await patch({ metadata: { labels: { a: "b" } } })).toBe(hasPolicies ? 403 : 500);
    endDraining();
    await removal;
    for (const path of [GUARD, `${ADMISSION}/validatingwebhookconfigurations/pratique-namespace-creator`])
      expect(await admin.isGone(path)).toBe(true);
    expect((await admin.get(`${NAMESPACES}/shop`)).status.phase).toBe("Active");
  });
});
