import { join } from "node:path";
import { parseDocuments } from "@pratique/loader";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  Balancer,
  ControlPlane,
  eventually,
  findTool,
  freePort,
  hasPrograms,
  serverIsBefore,
} from "../control-plane/index.js";
import { bin, pratique, scratchFolder } from "./command.fixture.js";
import { CONFIGURATIONS } from "./fleet.fixture.js";
import { runHelm } from "./helm.fixture.js";
import { playKubelet, pointAtLoopback, startPod } from "./kubelet.fixture.js";
import { OlderWorkloads } from "./older-workloads.fixture.js";
import { caller, grant, NAMESPACES } from "./tenants.fixture.js";

const WAIT = { timeout: 60_000, interval: 200 };
const CONTROLLERS = ["deployment", "replicaset", "job", "garbage-collector", "namespace"];
const RBAC = "/apis/rbac.authorization.k8s.io/v1";
const TENANTS = "/apis/pratique.dev/v1alpha1/tenants";
const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const RIGHTS = [
  ...["clusterroles", "clusterrolebindings", "roles", "rolebindings"].map((resource) => `${RBAC}/${resource}`),
  // ValidatingAdmissionPolicy came with 1.30.
  ...(serverIsBefore("1.30") ? [] : ["policies", "policybindings"]).map(
    (end) => `/apis/admissionregistration.k8s.io/v1/validatingadmission${end}`,
  ),
  ...CONFIGURATIONS,
];

const strictRule = (edition) => `
  import { a, Capability } from "pratique";
  export const strict = new Capability({ name: "strict" });
  for (const kind of [a.Pod, a.ReplicaSet, a.Deployment, a.Job]) {
    strict.When(kind).IsCreatedOrUpdated().Validate((request) =>
      request.HasLabel("team") ? request.Approve() : request.Deny("edition ${edition} needs a team"));
  }
  const stamp = ({ containers }) => void (containers[0].env = [{ name: "EDITION", value: "${edition}" }]);
  strict.When(a.Pod).IsCreatedOrUpdated().Mutate(({ Raw }) => stamp(Raw.spec));
  strict.When(a.ReplicaSet).IsCreatedOrUpdated().Mutate(({ Raw }) => stamp(Raw.spec.template.spec));`;

const KEEPER = `
  import { a, Capability } from "pratique";
  export const keeper = new Capability({ name: "keeper" });
  for (const kind of [a.ClusterRole, a.ClusterRoleBinding, a.Role, a.RoleBinding]) {
    keeper.When(kind).IsDeleted().Validate((request) => request.Deny("rights are for ever"));
  }
  keeper.When(a.ConfigMap).IsCreatedOrUpdated().InNamespace("vault").Watch(() => {}).Finalize(() => {});`;

describe.skipIf(!hasPrograms() || !findTool("helm"))("with Helm and Kubernetes' controllers", () => {
  let plane, project, kubelet, balancer;
  /** The servers that run, by the name of their Pod. */
  const servers = new Map();

  const get = async (path) => (await plane.request("GET", path)).body;
  const namesAt = async (path) => (await get(path)).items.map(({ metadata }) => metadata.name);
  const rights = async () => (await Promise.all(RIGHTS.map(namesAt))).flat().filter((name) => /pratique/.test(name));
  const uninstall = (...args) =>
    pratique(["uninstall", "--kubeconfig", plane.kubeconfig, "--drain-seconds", "0", ...args]);
  const createNamespace = (name) => plane.request("POST", "/api/v1/namespaces", { metadata: { name } });

  async function helm(...args) {
    const result = await runHelm(plane, args);
    expect(result, result.stderr).toMatchObject({ status: 0 });
    return result.stdout;
  }

  async function build(name, policy, ...args) {
    project.write(`${name}/policies/policy.ts`, policy);
    const own = ["--image", "example.com/pratique:1", "--replicas", "1", "--timeout-seconds", "30"];
    const cwd = join(project.path, name);
    const built = await pratique(["build", "--policies", "policies", "--port", `${balancer.port}`, ...own, ...args], {
      cwd,
    });
    expect(built, built.stderr).toMatchObject({ status: 0 });
    return join(cwd, "dist/chart");
  }

  /** Only the Pods of `pratique-system` run a server. They share loopback, so each gets ports of its own. */
  async function startServer({ metadata, spec }) {
    if (metadata.namespace !== "pratique-system") return undefined;
    const [port, metricsPort, folder] = [await freePort(), await freePort(), scratchFolder()];
    spec.containers[0].args.push(`--port=${port}`, `--metrics-port=${metricsPort}`, "--drain-seconds=1");
    const server = await startPod(plane, { metadata, spec: { template: { spec } } }, bin, folder);
    servers.set(metadata.name, server);
    balancer.add(port);
    await server.logged("serving");
    await eventually("the server to be ready", () => balancer.ready.has(port));
    return async () => {
      balancer.remove(port);
      await server.stop("SIGTERM");
      servers.delete(metadata.name);
      folder.remove();
    };
  }

  async function install(chart) {
    await helm("install", "pratique", chart, "--namespace", "pratique-system", "--create-namespace");
    await pointAtLoopback(plane, "pratique-system", "pratique");
  }

  beforeAll(async () => {
    [project, plane, balancer] = [scratchFolder(), await ControlPlane.start(), await Balancer.start()];
    await plane.startControllerManager(CONTROLLERS.map((name) => `${name}-controller`));
    kubelet = playKubelet(plane, startServer);
  });

  afterAll(async () => {
    await kubelet?.stop();
    await balancer?.stop();
    await plane?.stop();
    project?.remove();
  });

  test(
    "a strict rule is installed over older workloads, upgraded, audited, rolled back and uninstalled, and nothing is stuck or missing",
    { timeout: 360_000 },
    async () => {
      const older = (name) => new OlderWorkloads(plane, name).create();
      const [first, second, bystander, ...steps] = await Promise.all([
        build("first", strictRule(1)),
        build("second", strictRule(2)),
        older("bystander"),
        ...[1, 2, 3].map((step) => Promise.all([older(`used-${step}`), older(`deleted-${step}`)])),
      ]);
      const before = await bystander.inventory();
      const pod = { metadata: { name: "new" }, spec: { containers: [{ name: "main", image: "main" }] } };
      const createPod = () => plane.request("POST", "/api/v1/namespaces/default/pods?dryRun=All", pod);
      const verdict = async () => (await createPod()).body.message ?? "admitted";
      async function expectAllToWork([used, deleted], env) {
        const [pods] = await Promise.all([
          used.correctDeployment(),
          used.finishJob(),
          used.orphan(),
          used.labelAndDeletePod(),
          deleted.deleteNamespace(),
        ]);
        expect(pods.map(({ spec }) => spec.containers[0].env)).toEqual([env, env]);
        expect(await bystander.inventory()).toEqual(before);
      }

      await install(first);
      await expect.poll(verdict, WAIT).toContain("edition 1 needs a team");
      await expectAllToWork(steps[0], [{ name: "EDITION", value: "1" }]);
      const corrected = await steps[0][0].inventory();

      const [oldServer] = servers.keys();
      await helm("upgrade", "pratique", second, "--namespace", "pratique-system");
      await eventually("the old server to stop", async () => {
        expect(await verdict()).toMatch(/edition [12] needs a team/);
        return !servers.has(oldServer);
      });
      expect(await verdict()).toContain("edition 2 needs a team");
      await expectAllToWork(steps[1], [{ name: "EDITION", value: "2" }]);

      const failurePolicies = async () => {
        const configurations = await Promise.all(CONFIGURATIONS.map((path) => get(`${path}/pratique`)));
        return configurations.flatMap(({ webhooks }) => webhooks.map(({ failurePolicy }) => failurePolicy));
      };
      async function replaceServer(verb, ...args) {
        const [replaced] = servers.keys();
        await helm(verb, "pratique", ...args, "--namespace", "pratique-system");
        await eventually("the old server to stop", () => !servers.has(replaced));
      }
      await replaceServer("upgrade", second, "--set", "mode=audit");
      await expect.poll(failurePolicies, WAIT).not.toContain("Fail");
      expect(await failurePolicies()).toContain("Ignore");
      const { status, body } = await createPod();
      expect([status, body.spec.containers[0].env]).toEqual([201, undefined]);
      await replaceServer("rollback");
      await expect.poll(failurePolicies, WAIT).toContain("Fail");
      expect(await verdict()).toContain("edition 2 needs a team");

      await helm("uninstall", "pratique", "--namespace", "pratique-system");
      await expect.poll(verdict, WAIT).toBe("admitted");
      await expectAllToWork(steps[2], undefined);
      expect(await steps[0][0].inventory()).toEqual(corrected);
      expect(await rights()).toEqual([]);
      expect(servers.size).toBe(0);
    },
  );

  describe("an installation with Tenants, a finalizer, and a rule against deleting rights", () => {
    let chart;
    const held = "/api/v1/namespaces/vault/configmaps/held";

    const guards = async () => {
      const kinds = ["validatingadmissionpolicies", "validatingwebhookconfigurations"];
      const paths = kinds.map((kind) => `/apis/admissionregistration.k8s.io/v1/${kind}/pratique-namespace-creator`);
      const found = await Promise.all(paths.map((path) => plane.request("GET", path)));
      return found.filter(({ status, body }) => status === 200 && !body.metadata.ownerReferences?.length);
    };

    async function installAndUse() {
      await install(chart);
      await eventually("the owner's rights", async () => {
        const [bindings, creator] = [
          `${RBAC}/namespaces/oil/rolebindings`,
          `${RBAC}/clusterrolebindings/pratique-namespace-creator`,
        ];
        return (await namesAt(bindings)).length > 1 && (await get(creator)).subjects?.length;
      });
      await eventually("the Tenant's finalizer", async () => (await get(`${TENANTS}/oil`)).metadata.finalizers);
      // A Finalize marks an object when it is written.
      await eventually("the capability's finalizer", async () => {
        const { body } = await plane.request("PUT", held, await get(held));
        return body.metadata.finalizers.includes("pratique.dev/finalizer");
      });
    }

    beforeAll(async () => {
      chart = await build("keeper", KEEPER, "--tenants", "--tenant-user", "User:guest");
    });

    test("is refused whole while a namespace in which it needs rights is missing", async () => {
      const { status, stderr } = await runHelm(plane, ["install", "pratique", chart, "--namespace", "default"]);
      expect({ status, stderr }).toEqual({
        status: 1,
        stderr: expect.stringContaining("in the namespace vault; create it first"),
      });
      expect(await rights()).toEqual([]);
    });

    test("installs over CRDs that exist, and has its rights in that namespace alone", async () => {
      expect(
        await plane.kubectl(["apply", "--server-side", "-f", join(chart, "../manifests/2-crds.yaml")]),
      ).toMatchObject({ status: 0 });
      await createNamespace("vault");
      const finalizers = ["other.pratique.dev/finalizer", "example.com/keep"];
      await plane.request("POST", "/api/v1/namespaces/vault/configmaps", { metadata: { name: "held", finalizers } });
      const spec = { owners: [{ kind: "User", name: "ada" }] };
      const tenant = { apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "oil" }, spec };
      await eventually("the Tenant", async () => (await plane.request("POST", TENANTS, tenant)).status === 201);
      await plane.request("POST", "/api/v1/namespaces", {
        metadata: { name: "oil", labels: { "pratique.dev/tenant": "oil" } },
      });

      await installAndUse();
      const account = { "impersonate-user": "system:serviceaccount:pratique-system:pratique" };
      const statusIn = async (namespace) =>
        (await plane.request("GET", `/api/v1/namespaces/${namespace}/configmaps`, undefined, account)).status;
      expect([await statusIn("vault"), await statusIn("default")]).toEqual([200, 403]);
    });

    test("judges the deletion of its ClusterRole by someone who may not delete its webhooks", async () => {
      const metadata = { name: "janitor" };
      const rules = [{ apiGroups: ["rbac.authorization.k8s.io"], resources: ["clusterroles"], verbs: ["delete"] }];
      await plane.request("POST", `${RBAC}/clusterroles`, { metadata, rules });
      const binding = {
        metadata,
        roleRef: { kind: "ClusterRole", ...metadata },
        subjects: [{ kind: "User", ...metadata }],
      };
      await plane.request("POST", `${RBAC}/clusterrolebindings`, binding);
      const answer = async (name, headers) =>
        (await plane.request("DELETE", `${RBAC}/clusterroles/${name}?dryRun=All`, undefined, headers)).body.message;
      await expect
        .poll(() => answer("pratique", { "impersonate-user": "janitor" }), WAIT)
        .toContain("rights are for ever");
      expect(await answer("janitor")).toContain("rights are for ever");
    });

    test("keeps all that it has when another installation is uninstalled", async () => {
      const before = await rights();
      const { status, stdout, stderr } = await uninstall("--id", "other", "--namespace", "other");
      expect({ status, stdout }).toEqual({
        status: 0,
        stdout: "removed the finalizer other.pratique.dev/finalizer from ConfigMap held in vault\n",
      });
      expect(stderr).toContain('the installation "pratique" has them too');
      expect(await rights()).toEqual(before);
      expect((await get(held)).metadata.finalizers).toEqual(["example.com/keep", "pratique.dev/finalizer"]);
    });

    test("can still take its finalizer off after upgrades that drop the Finalize", async () => {
      const path = "/api/v1/namespaces/vault/configmaps";
      await plane.request("POST", path, { metadata: { name: "passing" } });
      const record = "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases/pratique-finalizers";
      await eventually("the record", async () => (await get(record)).metadata.name);
      const without = await build("without", KEEPER.replace(/.*Finalize.*/, ""), "--tenants");
      const [oldServer] = servers.keys();
      for (let times = 0; times < 2; times++)
        await helm("upgrade", "pratique", without, "--namespace", "pratique-system");
      await eventually("the old server to stop", () => !servers.has(oldServer));

      const { body } = await plane.request("DELETE", `${path}/passing`);
      expect(body.metadata.finalizers).toEqual(["pratique.dev/finalizer"]);
      await expect.poll(() => namesAt(path), WAIT).toEqual(["held"]);
    });

    test("loses every right and finalizer to `pratique uninstall`, which names each", async () => {
      const before = await rights();
      const { status, stdout, stderr } = await uninstall();
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      expect(await rights()).toEqual([]);
      for (const name of before) expect(stdout).toContain(` ${name}`);
      expect(stdout).toContain("deleted RoleBinding pratique.finalizers in vault\n");
      expect(stdout).toContain("removed the finalizer pratique.dev/finalizer from ConfigMap held in vault\n");
      expect(stdout).toContain("removed the finalizer pratique.dev/namespaces from Tenant oil\n");
      expect((await get(held)).metadata.finalizers).toEqual(["example.com/keep"]);
      expect((await get(`${TENANTS}/oil`)).metadata.finalizers).toBeUndefined();
      await helm("uninstall", "pratique", "--namespace", "pratique-system");
      await eventually("the server to stop", () => servers.size === 0);
    });

    test("loses every right to `helm uninstall` alone, though its server is down, and keeps its data", async () => {
      await installAndUse();
      await grant(caller(plane), "guest", [{ apiGroups: [""], resources: ["namespaces"], verbs: ["create"] }]);
      const asGuest = async () =>
        (await caller(plane, "guest").post(`${NAMESPACES}?dryRun=All`, { metadata: { name: "free" } })).body;
      await expect
        .poll(asGuest, WAIT)
        .toMatchObject({ message: expect.stringMatching(/pratique-namespace-creator|needs-a-tenant-label/) });
      await Promise.all([...servers.values()].map((server) => server.stop("SIGKILL")));
      const { body } = await plane.request("DELETE", `${RBAC}/clusterroles/janitor`);
      expect(body.message).toContain("failed calling webhook");

      await helm("uninstall", "pratique", "--namespace", "pratique-system");
      // Helm keeps this RoleBinding, but not the ClusterRole that it binds. The guard is a webhook, or a policy and its binding.
      const guard = Array(serverIsBefore("1.30") ? 1 : 2).fill("pratique-namespace-creator");
      await expect.poll(rights, WAIT).toEqual(["pratique.finalizers", ...guard]);
      expect(await namesAt(TENANTS)).toEqual(["oil"]);
      // An owner's request may still be under way.
      expect(await guards()).toHaveLength(1);
      await expect.poll(asGuest, WAIT).toMatchObject({ kind: "Namespace" });
    });

    test("then loses its finalizers to `pratique uninstall`, which goes on past a broken API and names it", async () => {
      const services = "/apis/apiregistration.k8s.io/v1/apiservices";
      const group = { group: "broken.example.com", version: "v1", groupPriorityMinimum: 20_000, versionPriority: 1 };
      const spec = { ...group, service: { namespace: "default", name: "missing" } };
      await plane.request("POST", services, { metadata: { name: "v1.broken.example.com" }, spec });
      onTestFinished(() => plane.request("DELETE", `${services}/v1.broken.example.com`));
      await eventually(
        "the API",
        async () => (await plane.request("GET", "/apis/broken.example.com/v1")).status === 503,
      );

      const { status, stdout, stderr } = await uninstall();
      expect({ status, stderr }).toEqual({
        status: 2,
        stderr: expect.stringContaining('API group "broken.example.com"'),
      });
      expect(stdout).toContain("removed the finalizer pratique.dev/finalizer from ConfigMap held");
      expect([await rights(), await guards()]).toEqual([[], []]);
    });
  });

  test("an upgrade or rollback keeps the CRDs and the bundles that Pods mount, and the other bundles go", async () => {
    const kind = { group: "example.com", version: "v1", kind: "Note" };
    const definition = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "notes.example.com" },
      spec: {
        group: kind.group,
        scope: "Cluster",
        names: { kind: kind.kind, plural: "notes" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
      },
    };
    const plugin = (name) =>
      `export default ${JSON.stringify({ name, validators: [], needs: [{ kind, definition }] })}`;
    const charts = await Promise.all(["a", "b", "c"].map((name) => build(name, plugin(name), "--id", "idle")));
    const release = (verb, ...args) => helm(verb, "idle", ...args, "--namespace", "idle");
    const bundles = () => namesAt("/api/v1/namespaces/idle/configmaps");
    /** Gives the bundle of the one Pod that is left. */
    const rollOut = () =>
      eventually("the rollout", async () => {
        const { metadata, spec, status } = await get("/apis/apps/v1/namespaces/idle/deployments/idle");
        const isDone =
          status.observedGeneration === metadata.generation && status.replicas === 1 && status.updatedReplicas === 1;
        return isDone && status.availableReplicas && spec.template.spec.volumes[1].configMap.name;
      });

    // As the first release made it: every object is plainly in the release, and only the CRDs are marked as kept.
    const objects = (await parseDocuments(await release("template", charts[0]), "output")).map(({ object }) => object);
    delete objects.find(({ kind }) => kind === "ConfigMap").metadata.annotations;
    project.write("earlier/Chart.yaml", { apiVersion: "v2", name: "idle", version: "0.0.0" });
    objects.forEach((object, i) => project.write(`earlier/templates/${i}.yaml`, object));
    await release("install", join(project.path, "earlier"), "--create-namespace");
    const a = await rollOut();
    const note = { apiVersion: "example.com/v1", kind: "Note", metadata: { name: "precious" } };
    await eventually(
      "the Note",
      async () => (await plane.request("POST", "/apis/example.com/v1/notes", note)).status === 201,
    );

    await release("upgrade", charts[1]);
    const b = await rollOut();
    expect(await bundles()).toEqual([a, b].sort());
    await release("upgrade", charts[2]);
    const c = await rollOut();
    expect(await bundles()).toEqual([b, c].sort());
    await release("rollback");
    expect(await rollOut()).toBe(b);
    expect(await bundles()).toEqual([a, b, c].sort());
    await release("upgrade", charts[1]);
    expect(await bundles()).toEqual([b]);

    await release("uninstall");
    expect(await bundles()).toEqual([]);
    await helm("install", "renamed", charts[0], "--namespace", "idle");
    expect(await namesAt(DEFINITIONS)).toContain("notes.example.com");
    expect(await namesAt("/apis/example.com/v1/notes")).toEqual(["precious"]);
  });
});
