import { expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { Fleet } from "./fleet.fixture.js";
import { terminalFor } from "./guide.fixture.js";
import { blocksOf } from "./markdown.fixture.js";
import { caller, LABEL, NAMESPACES, pod, podsIn, RBAC, user } from "./tenants.fixture.js";

const CAPSULE = "/apis/capsule.clastix.io/v1beta2";
const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const HELD = { finalizers: ["controller.projectcapsule.dev/finalize"] };
const policiesIn = (namespace) => `/apis/networking.k8s.io/v1/namespaces/${namespace}/networkpolicies`;
const fromOwnTenant = (label) => ({
  podSelector: {},
  ingress: [{ from: [{ namespaceSelector: { matchLabels: { [label]: "oil" } } }] }],
});

function definition(kind) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1beta2", served: true, storage: true, schema }];
  return {
    metadata: { name: `${plural}.capsule.clastix.io` },
    spec: { group: "capsule.clastix.io", scope: "Cluster", names: { kind, plural }, versions },
  };
}

/** What Capsule's chart and controller leave in a cluster, with their names, labels and owner references. */
async function installCapsule(admin) {
  const store = (kind, metadata, spec) =>
    eventually(kind, () =>
      admin.create(`${CAPSULE}/${kind.toLowerCase()}s`, {
        apiVersion: "capsule.clastix.io/v1beta2",
        kind,
        metadata,
        spec,
      }),
    );
  await store("CapsuleConfiguration", { name: "default" }, { users: [{ kind: "Group", name: "staff" }] });
  await store(
    "TenantOwner",
    { name: "bo", labels: { "projectcapsule.dev/tenant": "oil" } },
    { kind: "User", name: "bo" },
  );
  const settings = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "settings" },
    data: { team: "{{tenant.name}}" },
  };
  await store("GlobalTenantResource", { name: "settings", ...HELD }, { resources: [{ rawItems: [settings] }] });
  const { apiVersion, kind, metadata } = await store(
    "Tenant",
    { name: "oil", ...HELD },
    {
      owners: [{ kind: "User", name: "ada", clusterRoles: ["admin", "capsule-namespace-deleter"] }],
      containerRegistries: { allowed: ["registry.example.com"] },
      resourceQuotas: { scope: "Tenant", items: [{ hard: { pods: "3" } }] },
      networkPolicies: { items: [fromOwnTenant("capsule.clastix.io/tenant")] },
    },
  );
  const ownerReferences = [{ apiVersion, kind, name: "oil", uid: metadata.uid }];
  const owned = (name, label, value = "0") => ({
    name,
    labels: { [`capsule.clastix.io/${label}`]: value },
    ownerReferences,
  });
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "admin" };
  for (const name of ["oil-dev", "oil-prod"]) {
    await admin.create(NAMESPACES, { metadata: owned(name, "tenant", "oil") });
    await admin.create(podsIn(name), pod("web", "registry.example.com/web:1"));
    await admin.create(`${NAMESPACES}/${name}/secrets`, { metadata: { name: "data" } });
    await admin.create(`${NAMESPACES}/${name}/configmaps`, {
      metadata: { name: "settings", labels: { "projectcapsule.dev/managed-by": "replications" } },
      data: { team: "oil" },
    });
    await admin.create(policiesIn(name), {
      metadata: owned("capsule-oil-0", "network-policy"),
      spec: fromOwnTenant("capsule.clastix.io/tenant"),
    });
    await admin.create(`${NAMESPACES}/${name}/resourcequotas`, { metadata: owned("capsule-oil-0", "resource-quota") });
    await admin.create(`${RBAC}/namespaces/${name}/rolebindings`, {
      metadata: owned("capsule-oil-0-admin", "role-binding"),
      roleRef,
      subjects: [user("ada")],
    });
  }

  await admin.create(NAMESPACES, { metadata: { name: "capsule-system" } });
  const labels = { app: "capsule" };
  await admin.create("/apis/apps/v1/namespaces/capsule-system/deployments", {
    metadata: { name: "capsule-controller-manager" },
    spec: { selector: { matchLabels: labels }, template: { ...pod("capsule"), metadata: { labels } } },
  });
  await admin.create(`${RBAC}/clusterrolebindings`, { metadata: { name: "capsule-namespace-provisioner" }, roleRef });
  await admin.create("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", {
    metadata: { name: "capsule-dynamic-webhook" },
  });
  return ownerReferences;
}

test.skipIf(!hasPrograms())(
  "the guide moves a cluster off Capsule, and nothing is lost",
  { timeout: 300_000 },
  async () => {
    const plane = await ControlPlane.start();
    onTestFinished(() => plane.stop());
    const terminal = terminalFor(plane);
    onTestFinished(terminal.close);
    const [admin, ada, bo] = [caller(plane), caller(plane, "ada"), caller(plane, "bo")];
    // Before the garbage collector starts, which would otherwise take half a minute to notice them.
    for (const kind of ["Tenant", "TenantOwner", "GlobalTenantResource", "CapsuleConfiguration"]) {
      await admin.create(DEFINITIONS, definition(kind));
    }
    const [ownerReference] = await installCapsule(admin);
    await plane.startControllerManager([
      "garbage-collector-controller",
      "namespace-controller",
      "clusterrole-aggregation-controller",
    ]);

    const kept = async () => {
      const { stdout } = await plane.kubectl(["get", "namespaces,pods,secrets,configmaps", "-A", "-o", "json"]);
      const ofTenant = JSON.parse(stdout).items.filter(({ metadata }) =>
        (metadata.namespace ?? metadata.name).startsWith("oil-"),
      );
      return ofTenant.map(({ kind, metadata: { uid, deletionTimestamp }, data }) => ({
        kind,
        uid,
        deletionTimestamp,
        data,
      }));
    };
    const before = await kept();
    expect(before).toHaveLength(8);

    const [, convert, label, stop, orphan, remove] = blocksOf("docs/coming-from-capsule.md", "sh");
    async function follow(step) {
      const { status, stdout } = await terminal.run(`set -e\n${step}`);
      expect(status, stdout).toBe(0);
      return stdout;
    }
    const options = /these options: (.*)/.exec(await follow(convert))[1].split(" ");
    expect(options).toEqual(["--tenant-user", "Group:staff", "--tenant-object", "configmaps"]);

    const fleet = await Fleet.start(plane, [...options, "--drain-seconds", "0"], { count: 0 });
    onTestFinished(() => fleet.stop());
    const auditing = await fleet.add(["--mode", "audit"]);
    await fleet.registered();
    await follow(label);
    await fleet.remove(auditing);
    await fleet.add();
    await follow(stop);
    expect((await follow(orphan)).trim().split("\n").at(-1)).not.toContain("capsule.clastix.io/v1beta2");
    await follow(remove);

    // The collector is at work: what still names the Tenant as its owner goes.
    const { metadata } = await admin.create(`${NAMESPACES}/default/secrets`, {
      metadata: { name: "probe", ownerReferences: [{ ...ownerReference, apiVersion: "v1", kind: "Namespace" }] },
    });
    await eventually("the garbage collector", () => admin.isGone(`${NAMESPACES}/default/secrets/${metadata.name}`));
    // Capsule gave bo no RoleBinding here, and Pratique gives one only once a namespace has its objects.
    for (const namespace of ["oil-dev", "oil-prod"]) await eventually("bo's rights", () => bo.get(podsIn(namespace)));
    expect(await kept()).toEqual(before);
    expect((await admin.get(policiesIn("oil-prod"))).items).toMatchObject([{ spec: fromOwnTenant(LABEL) }]);
    expect((await admin.get(DEFINITIONS)).items.map(({ spec }) => spec.group)).not.toContain("capsule.clastix.io");

    const statusOf = async (who, name, image) => (await who.post(podsIn("oil-dev"), pod(name, image))).status;
    expect(await statusOf(ada, "foreign", "docker.io/web:1")).toBe(403);
    expect(await statusOf(bo, "third", "registry.example.com/web:1")).toBe(201);
    expect(await statusOf(ada, "fourth", "registry.example.com/web:1")).toBe(403);
  },
);
