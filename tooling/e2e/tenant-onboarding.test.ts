import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, findTool, hasPrograms, serverIsBefore } from "../control-plane/index.js";
import { scratchFolder } from "./command.fixture.js";
import { Fleet } from "./fleet.fixture.js";
import { runHelm } from "./helm.fixture.js";
import { kubeconfigFor } from "./replicas.fixture.js";
import {
  caller,
  grant,
  installFor,
  LABEL,
  LEDGERS,
  NAMESPACES,
  RBAC,
  tenant,
  TENANTS,
  user,
} from "./tenants.fixture.js";

const OWNERS = "/apis/pratique.dev/v1alpha1/tenantowners";
const ADMISSION = "/apis/admissionregistration.k8s.io/v1";
const SHOP = `${TENANTS}/shop`;
const WEB = `${NAMESPACES}/shop-web`;
const POLICIES = "/apis/networking.k8s.io/v1/namespaces/shop-web/networkpolicies";
const POLICY = `${POLICIES}/pratique-shop-0`;
const SOURCE = `${NAMESPACES}/default/secrets/pull`;
const RBAC_GROUP = "rbac.authorization.k8s.io";
const KEPT = ["secrets", "configmaps", "serviceaccounts", `roles.${RBAC_GROUP}`, `rolebindings.${RBAC_GROUP}`];

const refusal = (text) => ({ status: 403, body: { message: expect.stringContaining(text) } });
const until = (probe) => expect.poll(probe, { timeout: 60_000, interval: 50 });
const named = (name, labels) => ({ metadata: { name, ...(labels && { labels }) } });
const manifest = (name, labels) => JSON.stringify({ apiVersion: "v1", kind: "Namespace", ...named(name, labels) });

describe.skipIf(!hasPrograms())("a team on board, with Kubernetes' controllers running", () => {
  const folder = scratchFolder();
  const own = { matchLabels: { [LABEL]: "{{ .tenant.metadata.name }}" } };
  const settings = {
    apiVersion: "v1",
    kind: "ConfigMap",
    ...named("settings"),
    data: { home: "{{ .namespace.metadata.name }}" },
  };
  const rule = {
    quota: [{ name: "all", hard: { pods: 5 } }],
    objects: [settings],
    copies: [{ kind: "Secret", namespace: "default", name: "pull" }],
  };
  const spec = {
    owners: [{ kind: "User", name: "ada" }],
    permissions: { matchOwners: [{ matchLabels: { team: "platform" } }] },
    additionalRoleBindings: [{ clusterRoleName: "view", subjects: [{ kind: "User", name: "auditor" }] }],
    forceTenantPrefix: true,
    preventDeletion: true,
    networkPolicies: {
      items: [{ podSelector: {}, policyTypes: ["Ingress"], ingress: [{ from: [{ namespaceSelector: own }] }] }],
    },
    limitRanges: { items: [{ limits: [{ type: "Container", default: { cpu: "0.5" } }] }] },
    rules: [rule],
  };
  let plane, fleet, admin, ada;

  const kubectl = (args, input) => plane.kubectl(["--as", "ada", ...args], input);
  const ready = async () => (await admin.get(SHOP)).status?.conditions[0].message;
  const ownerNames = async () => (await admin.get(SHOP)).status.owners.map(({ name }) => name);
  const stored = async (path) => (await admin.send("GET", path)).body;

  beforeAll(async () => {
    plane = await ControlPlane.start();
    [admin, ada] = [caller(plane), caller(plane, "ada")];
    await Promise.all([
      plane.startControllerManager(
        ["namespace", "garbage-collector", "clusterrole-aggregation"].map((name) => `${name}-controller`),
      ),
      installFor(admin, "pratique", { objectResources: KEPT }),
    ]);
    const kubeconfig = folder.write("kubeconfig", kubeconfigFor(plane, { as: "pratique" }));
    const args = [
      "--owner-promotion",
      "--protected-namespace=-system$",
      ...KEPT.map((one) => `--tenant-object=${one}`),
    ];
    fleet = await Fleet.start(plane, args, { kubeconfig, count: 1 });
    await fleet.registered();
    await admin.create(`${NAMESPACES}/default/secrets`, { ...named("pull"), stringData: { token: "one" } });
    await admin.create(TENANTS, tenant("shop", spec));
    await admin.create(TENANTS, tenant("lab", { owners: [{ kind: "User", name: "lou" }] }));
    await eventually("ada's right", () => ada.create(`${NAMESPACES}?dryRun=All`, named("shop-web")));
    await admin.create(NAMESPACES, named("lab", { [LABEL]: "lab" }));
  });

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
    folder.remove();
  });

  test.each([
    ["shop-web", []],
    ["shop-db", ["--server-side"]],
  ])("an owner applies the new Namespace %s with %j, and again", async (name, flags) => {
    const apply = (labels) => kubectl(["apply", ...flags, "-f", "-"], manifest(name, labels));
    expect(await apply()).toMatchObject({ status: 0, stderr: "" });
    await eventually("ada's rights", () => ada.change(`${NAMESPACES}/${name}?dryRun=All`, {}));
    expect(await apply({ tier: "a" })).toMatchObject({ status: 0, stderr: "" });
    expect((await admin.get(`${NAMESPACES}/${name}`)).metadata.labels).toMatchObject({ [LABEL]: "shop", tier: "a" });
  });

  test("the objects are there before the first RoleBinding", async () => {
    await until(async () => (await admin.get(`${RBAC}/namespaces/shop-web/rolebindings`)).items).toHaveLength(3);
    const paths = [POLICY, `${WEB}/limitranges/pratique-shop-0`, `${WEB}/configmaps/settings`, `${WEB}/secrets/pull`];
    const objects = await Promise.all(paths.map((path) => eventually("ada's rights", () => ada.get(path))));
    expect(objects).toMatchObject([
      { spec: { ingress: [{ from: [{ namespaceSelector: { matchLabels: { [LABEL]: "shop" } } }] }] } },
      { spec: { limits: [{ default: { cpu: "500m" } }] } },
      { data: { home: "shop-web" } },
      { data: { token: btoa("one") } },
    ]);
    const versions = (items) => items.map(({ metadata }) => Number(metadata.resourceVersion));
    const { items } = await admin.get(`${RBAC}/namespaces/shop-web/rolebindings`);
    expect(Math.max(...versions(objects))).toBeLessThan(Math.min(...versions(items)));
  });

  describe.skipIf(!findTool("helm"))("an owner's Helm", () => {
    function helm(command, namespace, object) {
      folder.write("chart/Chart.yaml", { apiVersion: "v2", name: "web", version: "1.0.0" });
      const chart = join(folder.write("chart/templates/web.yaml", { apiVersion: "v1", ...object }), "../..");
      const flags = ["--namespace", namespace, "--create-namespace", "--kube-as-user", "ada"];
      return runHelm(plane, [...command.split(" "), chart, ...flags]);
    }

    test.each([
      ["install web", "get", "configmaps"],
      ["install adopted --take-ownership", "get", "configmaps"],
      ["upgrade --install upgraded", "list", "secrets"],
    ])("runs `%s --create-namespace` only once the namespace exists", async (command, verb, resource) => {
      const object = { kind: "ConfigMap", ...named("{{ .Release.Name }}") };
      const { stderr } = await helm(command, "shop-new", object);
      expect(stderr).toContain(`cannot ${verb} resource "${resource}" in API group "" in the namespace "shop-new"`);
      expect(await admin.isGone(`${NAMESPACES}/shop-new`)).toBe(true);
      expect(await helm(command, "shop-web", object)).toMatchObject({ status: 0, stderr: "" });
    });

    test("creates a Namespace that a chart holds, from a release in another", async () => {
      const object = { kind: "Namespace", ...named("shop-charted") };
      expect(await helm("install spaces", "shop-web", object)).toMatchObject({ status: 0, stderr: "" });
      expect((await admin.get(`${NAMESPACES}/shop-charted`)).metadata.labels[LABEL]).toBe("shop");
      await admin.remove(`${NAMESPACES}/shop-charted`);
      await until(() => admin.isGone(`${NAMESPACES}/shop-charted`)).toBe(true);
    });
  });

  test("an owner reads their own Tenant, and no other", async () => {
    await until(
      async () => (await kubectl(["get", "tenant", "shop", "-o", "jsonpath={.status.namespaces}"])).stdout,
    ).toBe('["shop-db","shop-web"]');
    expect(await ada.get(SHOP)).toMatchObject({
      spec: { rules: [rule] },
      status: { quotas: [{ hard: { pods: "5" } }] },
    });
    for (const path of [`${TENANTS}/lab`, TENANTS, NAMESPACES]) expect((await ada.send("GET", path)).status).toBe(403);
  });

  test("an owner cannot change what is kept, and an administrator's change is undone", async () => {
    const [binding] = (await admin.get(`${RBAC}/namespaces/shop-web/rolebindings`)).items;
    for (const path of [
      POLICY,
      `${WEB}/secrets/pull`,
      `${RBAC}/namespaces/shop-web/rolebindings/${binding.metadata.name}`,
    ]) {
      expect(await ada.send("DELETE", path)).toMatchObject(refusal("is managed by Tenant shop"));
      expect(await ada.patch(path, { metadata: { labels: null } })).toMatchObject(refusal("--administrator"));
    }
    expect(await ada.send("DELETE", POLICIES)).toMatchObject(refusal("is managed by Tenant shop"));

    const { spec: wanted } = await admin.get(POLICY);
    await admin.change(POLICY, { spec: { ingress: [{}], egress: [{}] } });
    await until(async () => (await admin.get(POLICY)).spec).toEqual(wanted);
    await admin.remove(POLICY);
    await until(async () => (await stored(POLICY)).spec).toEqual(wanted);
  });

  test("a copy follows its source, and goes with it", async () => {
    await admin.change(SOURCE, { data: { token: null, key: btoa("two") } });
    await until(async () => (await admin.get(`${WEB}/secrets/pull`)).data).toEqual({ key: btoa("two") });
    await admin.remove(SOURCE);
    await until(() => admin.isGone(`${WEB}/secrets/pull`)).toBe(true);
    await until(ready).toContain("there is no Secret default/pull to copy");
  });

  test("what is no longer called for is pruned, and an owner's object is neither pruned nor overwritten", async () => {
    await ada.create(`${WEB}/configmaps`, named("copied", { [LABEL]: "shop" }));
    await ada.create(`${WEB}/configmaps`, { ...named("taken"), data: { mine: "yes" } });
    await admin.change(SHOP, { spec: { rules: [{ objects: [{ ...settings, ...named("taken") }] }] } });
    await until(ready).toContain('objects in shop-web: spec.rules[0].objects[0]: the ConfigMap "taken" exists already');
    await admin.change(SHOP, { spec: { rules: null } });
    await until(() => admin.isGone(`${WEB}/configmaps/settings`)).toBe(true);
    await until(ready).toBe("its rules are enforced");
    expect((await ada.get(`${WEB}/configmaps/taken`)).data).toEqual({ mine: "yes" });
    await ada.remove(`${WEB}/configmaps/copied`);
  });

  test("a Role and its binding are kept, and the account `default` is taken over and given back", async () => {
    const path = `${WEB}/serviceaccounts/default`;
    const { metadata } = await eventually("the account", () => admin.get(path));
    const rbac = (kind, name, rest) => ({ apiVersion: `${RBAC_GROUP}/v1`, kind, ...named(name), ...rest });
    const keep = (kind, name) => {
      const objects = [
        rbac("Role", "logs", { rules: [{ apiGroups: [""], resources: ["pods/log"], verbs: ["get"] }] }),
        rbac("RoleBinding", "logs", { roleRef: { kind, name }, subjects: [user("oli")] }),
        { apiVersion: "v1", kind: "ServiceAccount", ...named("default"), imagePullSecrets: [{ name: "pull" }] },
      ];
      return admin.patch(SHOP, { spec: { rules: [{ objects }] } });
    };
    const boundRole = async () => (await stored(`${RBAC}/namespaces/shop-web/rolebindings/logs`)).roleRef?.name;
    expect(await keep("ClusterRole", "cluster-admin")).toMatchObject(refusal("Pratique may not bind"));
    for (const [kind, name] of [
      ["Role", "logs"],
      ["ClusterRole", "view"],
    ]) {
      await keep(kind, name);
      await until(boundRole).toBe(name);
    }
    await until(async () => (await admin.get(path)).imagePullSecrets).toEqual([{ name: "pull" }]);
    await admin.change(SHOP, { spec: { rules: null } });
    await until(async () => (await admin.get(path)).imagePullSecrets).toBeUndefined();
    expect((await admin.get(path)).metadata.uid).toBe(metadata.uid);
    await until(boundRole).toBeUndefined();
  });

  test("an object is replaced where only a new one can take the change", async () => {
    const secret = { apiVersion: "v1", kind: "Secret", ...named("key"), data: { a: btoa("b") } };
    for (const [value, type] of [
      ["one", "Opaque"],
      ["two", "example.com/key"],
    ]) {
      const objects = [
        { ...settings, ...named("fixed"), immutable: true, data: { value } },
        { ...secret, type },
      ];
      await admin.change(SHOP, { spec: { rules: [{ objects }] } });
      await until(() => stored(`${WEB}/configmaps/fixed`)).toMatchObject({ data: { value } });
      await until(() => stored(`${WEB}/secrets/key`)).toMatchObject({ type });
    }
    await admin.change(SHOP, { spec: { rules: null } });
    await until(() => admin.isGone(`${WEB}/secrets/key`)).toBe(true);
  });

  test("the right to read a Tenant goes with it, though Pratique may delete no ClusterRoleBinding", async () => {
    const paths = ["clusterroles", "clusterrolebindings"].map((kind) => `${RBAC}/${kind}/pratique:tenant:brief`);
    await admin.create(TENANTS, tenant("brief", { owners: [{ kind: "User", name: "eve" }] }));
    for (const path of paths) {
      await eventually("the right", () => admin.get(path));
      expect((await caller(plane, "pratique").send("DELETE", path)).status).toBe(403);
    }
    await admin.remove(`${TENANTS}/brief`);
    for (const path of paths) await until(() => admin.isGone(path)).toBe(true);
  });

  test("a Tenant is refused if the API server would refuse its object, or Pratique may not keep it", async () => {
    const keeping = (object) => admin.post(`${TENANTS}?dryRun=All`, tenant("new", { rules: [{ objects: [object] }] }));
    expect(await keeping({ ...settings, dat: {} })).toMatchObject(refusal('unknown field "dat"'));
    expect(await keeping({ ...settings, kind: "Pod" })).toMatchObject(refusal("--tenant-object pods"));
    expect(await keeping({ ...settings, kind: "Widget" })).toMatchObject(refusal('no kind "Widget"'));
  });

  test("a TenantOwner and a promoted ServiceAccount are owners for as long as their labels say so", async () => {
    const account = "system:serviceaccount:shop-web:ci";
    await admin.create(OWNERS, {
      apiVersion: "pratique.dev/v1alpha1",
      kind: "TenantOwner",
      ...named("pat", { team: "platform" }),
      spec: { kind: "User", name: "pat" },
    });
    await ada.create(`${WEB}/serviceaccounts`, named("ci", { "owner.pratique.dev/promote": "true" }));
    await until(ownerNames).toEqual([account, "ada", "pat"]);
    for (const [i, name] of ["pat", account].entries()) {
      await eventually("a namespace", () => caller(plane, name).create(NAMESPACES, named(`shop-${i}`)));
      await eventually("a ConfigMap", () =>
        caller(plane, name).create(`${NAMESPACES}/shop-${i}/configmaps`, named("a")),
      );
    }
    await admin.change(`${OWNERS}/pat`, { metadata: { labels: null } });
    await ada.change(`${WEB}/serviceaccounts/ci`, { metadata: { labels: null } });
    for (const name of ["pat", account]) {
      for (const path of [`${WEB}/configmaps`, WEB, SHOP])
        await until(async () => (await caller(plane, name).send("GET", path)).status).toBe(403);
    }
  });

  test("whoever is bound to cluster-admin is an administrator", async () => {
    const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" };
    await admin.create(`${RBAC}/clusterrolebindings`, { ...named("kim"), roleRef, subjects: [user("kim")] });
    await grant(admin, "sam", [{ apiGroups: [""], resources: ["namespaces"], verbs: ["*"] }]);
    const takeOut = (name) =>
      caller(plane, name).patch(`${NAMESPACES}/shop-db`, { metadata: { labels: { [LABEL]: null } } });
    await until(() => takeOut("sam")).toMatchObject(refusal("--administrator"));
    expect((await takeOut("kim")).status).toBe(200);
    await until(async () => (await admin.get(`${NAMESPACES}/shop-db/limitranges`)).items).toEqual([]);
  });

  test("a cordon freezes the Tenant for all but administrators, until it is lifted", async () => {
    await admin.change(SHOP, { spec: { cordoned: true } });
    const deployments = "/apis/apps/v1/namespaces/shop-web/deployments";
    const template = { metadata: { labels: { a: "b" } }, spec: { containers: [{ name: "web", image: "web:1" }] } };
    await admin.create(deployments, { ...named("web"), spec: { selector: { matchLabels: { a: "b" } }, template } });
    const writes = [
      () => ada.post(`${WEB}/configmaps?dryRun=All`, named("new")),
      () => ada.send("DELETE", `${WEB}/configmaps/taken?dryRun=All`),
      () => ada.patch(`${deployments}/web/scale?dryRun=All`, { spec: { replicas: 2 } }),
      () => ada.post(`${NAMESPACES}?dryRun=All`, named("shop-new")),
      () => ada.send("DELETE", `${WEB}?dryRun=All`),
    ];
    for (const write of writes) await until(write).toMatchObject(refusal("spec.cordoned"));
    await caller(plane, "lou").create(`${NAMESPACES}/lab/configmaps`, named("free"));
    await admin.change(SHOP, { spec: { cordoned: false } });
    for (const write of writes) await until(async () => (await write()).status).toBeLessThan(300);
  });

  test("a namespace can be deleted, objects and all, but the Tenant cannot", async () => {
    expect(await admin.send("DELETE", SHOP)).toMatchObject(refusal("spec.preventDeletion"));
    await ada.remove(`${NAMESPACES}/shop-0`);
    await until(() => admin.isGone(`${NAMESPACES}/shop-0`)).toBe(true);
    const inventories = async () =>
      (await admin.get(LEDGERS)).items.flatMap((one) => one.spec.objects?.namespace ?? []);
    await until(async () => (await inventories()).sort()).toEqual(["shop-1", "shop-web"]);
  });

  test("with no replica and no webhook, an owner still edits no other namespace, and takes no protected name", async () => {
    expect(JSON.stringify(fleet.replicas[0].logs)).not.toMatch(/forbidden: User/);
    await fleet.remove(fleet.replicas[0], "SIGKILL");
    for (const phase of ["mutating", "validating"])
      await admin.remove(`${ADMISSION}/${phase}webhookconfigurations/pratique`);
    // The garbage collector takes the owners' right away with the webhooks, so this one stands in for it.
    const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "pratique-namespace-creator" };
    await admin.create(`${RBAC}/clusterrolebindings`, { ...named("ada"), roleRef, subjects: [user("ada")] });
    // Before 1.30 the guard is a webhook that nothing answers, so its name gives the reason.
    const byGuard = (message, webhook) =>
      serverIsBefore("1.30") ? { status: 500, body: { message: expect.stringContaining(webhook) } } : refusal(message);
    for (const name of ["lab", "default", "kube-system", "pratique-system"])
      await until(() => ada.patch(`${NAMESPACES}/${name}`, named(name, { a: "b" }))).toMatchObject(
        byGuard("their own Tenants", "owners-edit-only-their-own-namespaces"),
      );
    await until(() => ada.post(NAMESPACES, named("shop-system", { [LABEL]: "shop" }))).toMatchObject(
      byGuard("is reserved", "no-reserved-name"),
    );
  });
});
