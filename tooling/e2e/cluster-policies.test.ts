import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { definitionOf, kindNamed } from "../../packages/kyverno/src/cluster/definitions.js";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { labelled, object, Objects, on, policy, rule } from "./cluster-policies.fixture.js";
import { pratique, pratiqueJson, scratchFolder } from "./command.fixture.js";
import { CONFIGURATIONS, Fleet } from "./fleet.fixture.js";
import { kubeconfigFor } from "./replicas.fixture.js";

const RBAC = "rbac.authorization.k8s.io/v1";
const TRIGGERS = "/apis/pratique.dev/v1alpha1/namespaces/pratique-system/policytriggers";
const LEASES = "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases?labelSelector=pratique.dev/progress";
const CHECKS = LEASES.replace("progress", "author-check");
const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

const map = (name, test, data, namespace = "shop") => object("ConfigMap", name, namespace, test, { data });
const account = (name, test) => object("ServiceAccount", name, "shop", test);
const isOf = (name) => (lease) => lease.metadata.annotations["pratique.dev/policy"].endsWith(`/${name}`);
const grant = (name, ...rules) => ({
  apiVersion: RBAC,
  kind: "ClusterRole",
  metadata: { name, labels: { "pratique.dev/aggregate-to": "pratique" } },
  rules,
});

/** Makes the ConfigMap `NAME-out` of a trigger. */
const generating = (name, constraints, evaluation, value = "(( object.metadata.name ))", more = {}) => {
  const output = `{apiVersion: v1, kind: ConfigMap, metadata: {name: (( object.metadata.name ))-out, namespace: shop}, data: {of: "${value}"}}`;
  const generate = [{ template: { interpolate: "cel", value: output } }];
  return policy("GeneratingPolicy", name, {
    matchConstraints: labelled(name, constraints),
    evaluation,
    generate,
    ...more,
  });
};

test("check shows what would be generated, changed and deleted, with no Secret's values", async () => {
  const clone = [{ expression: 'generator.Apply("shop", [resource.Get("v1", "secrets", "vault", "token")])' }];
  const expression = 'Object{metadata: Object.metadata{labels: {"seen": "yes"}}}';
  const matchConstraints = rule("configmaps");
  const items = [
    policy("GeneratingPolicy", "clone", { matchConstraints, generate: clone }),
    generating("broken", matchConstraints, {}, "(( object.missing ))"),
    policy("DeletingPolicy", "sweep", { matchConstraints, schedule: "@daily" }),
    policy("MutatingPolicy", "mark", {
      matchConstraints,
      targetMatchConstraints: rule("secrets"),
      evaluation: { mutateExisting: on },
      mutations: [{ patchType: "ApplyConfiguration", applyConfiguration: { expression } }],
    }),
  ];
  const folder = scratchFolder({
    "policies.json": { apiVersion: "v1", kind: "List", items },
    "cluster.json": object("Secret", "token", "vault", undefined, { data: { pin: btoa("42") } }),
    "map.json": map("settings", "broken", {}),
  });
  onTestFinished(folder.remove);
  const args = ["check", "map.json", "--policies", "policies.json", "--cluster", "cluster.json"];
  const [text, json] = await Promise.all([pratique, pratiqueJson].map((run) => run(args, { cwd: folder.path })));
  expect(text.stdout).toMatch(
    /warn +broken: would not generate anything.*\n +would generate Secret shop\/token \(clone\)\n.*\n.*pin: \(masked\)\n +would delete ConfigMap shop\/settings \(sweep\)\n +would mutate Secret vault\/token \(mark\)[^]*\+ +seen/,
  );
  expect(json.results[0].effects).toMatchObject([
    { id: "GeneratingPolicy/clone", action: "generate", object: { metadata: { namespace: "shop" } } },
    { id: "DeletingPolicy/sweep", action: "delete", object: { kind: "ConfigMap" } },
    {
      id: "MutatingPolicy/mark",
      action: "mutate",
      before: { kind: "Secret" },
      object: { metadata: { labels: { seen: "yes" } } },
    },
  ]);
  expect(JSON.stringify(json.results)).not.toContain(btoa("42"));
});

test("check judges an exported object by its own status and age", async () => {
  const expression =
    'object.status.phase == "Succeeded" && time.now() - timestamp(object.metadata.creationTimestamp) > duration("72h")';
  const conditions = [{ name: "old", expression }];
  const pod = (name, phase, creationTimestamp) => ({
    ...object("Pod", name, "shop", undefined, { spec: { containers: [{ name: "a", image: "a" }] }, status: { phase } }),
    metadata: { name, creationTimestamp },
  });
  const past = "2020-01-01T00:00:00Z";
  const items = [pod("old", "Succeeded", past), pod("running", "Running", past), pod("new", "Succeeded", null)];
  const folder = scratchFolder({
    "policy.json": policy("DeletingPolicy", "old", { matchConstraints: rule("pods"), schedule: "@daily", conditions }),
    "pods.json": { apiVersion: "v1", kind: "List", items },
  });
  onTestFinished(folder.remove);
  const { stdout } = await pratique(["check", "pods.json", "--policies", "policy.json"], { cwd: folder.path });
  expect(stdout.match(/would .*/g)).toEqual(["would delete Pod default/old (old)"]);
});

describe.skipIf(!hasPrograms())(
  "policies from a real API server, with the rights that build grants",
  { timeout: 120_000 },
  () => {
    const folder = scratchFolder();
    let plane, fleet, api;
    const get = async (path) => (await plane.request("GET", path)).body;
    const answer = async (one) => (await api.post(one, "?dryRun=All")).body;
    const denied = (one, text) =>
      eventually(`a denial with "${text}"`, async () => (await answer(one)).message?.includes(text));
    const allowed = (one) => eventually("it to be allowed", async () => (await answer(one)).kind === one.kind);
    const routed = (resource) =>
      eventually(`a webhook for ${resource}`, async () =>
        JSON.stringify(await get(`${CONFIGURATIONS[1]}/pratique`)).includes(`"${resource}"`),
      );

    // As another tool would have installed it: with fewer versions, and a schema of its own.
    const foreign = {
      metadata: { name: "deletingpolicies.policies.kyverno.io" },
      spec: {
        group: "policies.kyverno.io",
        scope: "Cluster",
        names: { kind: "DeletingPolicy", plural: "deletingpolicies" },
        versions: ["v1beta1", "v1"].map((name, i) => ({
          name,
          served: true,
          storage: i === 0,
          subresources: { status: {} },
          schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
        })),
      },
    };
    const unchecked = policy("DeletingPolicy", "unchecked", {
      matchConstraints: rule("configmaps"),
      schedule: "never",
    });

    const early = policy(
      "NamespacedDeletingPolicy",
      "early",
      { matchConstraints: labelled("early", rule("configmaps")), schedule: "* * * * * * *" },
      "shop",
    );

    beforeAll(async () => {
      plane = await ControlPlane.start();
      api = new Objects(plane);
      const [built] = await Promise.all([
        pratique(["build", "--cluster-policies", "--image", "pratique:test"], { cwd: folder.path }),
        plane.startControllerManager(["clusterrole-aggregation", "namespace"]),
        plane.request("POST", DEFINITIONS, foreign),
        plane.request("POST", DEFINITIONS, definitionOf(kindNamed(early.kind))),
      ]);
      expect(built.status, built.stderr).toBe(0);
      const applied = await plane.kubectl(["apply", "--server-side", "-f", join(folder.path, "dist/manifests")]);
      expect(applied.status, applied.stderr).toBe(0);
      const rights = { apiGroups: [""], resources: ["configmaps", "secrets"], verbs: ["*"] };
      await api.create(
        object("Namespace", "shop"),
        object("Namespace", "vault"),
        grant("maps", rights),
        unchecked,
        early,
      );
      await api.until(
        { apiVersion: RBAC, kind: "ClusterRole", metadata: { name: "pratique.cluster-policies" } },
        ({ rules }) => ["secrets", "serviceaccounts"].every((one) => JSON.stringify(rules).includes(one)),
      );
      const kubeconfig = folder.write(
        "kubeconfig",
        kubeconfigFor(plane, { as: "system:serviceaccount:pratique-system:pratique" }),
      );
      // A replica that stops gives its Lease up, so a long one costs nothing, and is not lost on a busy machine.
      const sizes = ["--workers", "1", "--drain-seconds", "0", "--lease-seconds", "30"];
      fleet = await Fleet.start(plane, ["--cluster-policies", "--no-tenants", ...sizes], { count: 1, kubeconfig });
      await denied(policy("ValidatingPolicy", "probe", {}), "spec.matchConstraints");
    }, 180_000);

    afterAll(async () => {
      await fleet?.stop();
      await plane?.stop();
      folder.remove();
    });

    describe.concurrent("while it runs", () => {
      test("another tool's CRD stays as it is, and no chart holds one of that group", async () => {
        expect((await get(`${DEFINITIONS}/${foreign.metadata.name}`)).metadata.generation).toBe(1);
        expect(readFileSync(join(folder.path, "dist/chart/templates/crds.yaml"), "utf8")).not.toContain("kyverno.io");
      });

      test("an invalid policy is refused, and one that was stored unchecked says why in its status", async () => {
        const spec = { matchConstraints: rule("pods"), validations: [{ expression: "1 +" }] };
        expect((await answer(policy("ValidatingPolicy", "bad", spec))).message).toContain(
          "spec.validations[0].expression",
        );
        expect(await api.status(unchecked, "Invalid")).toMatchObject({
          ready: false,
          message: expect.stringContaining("spec.schedule"),
        });
      });

      test("a namespaced policy from before the installation waits for a review by someone who has its rights", async () => {
        const metadata = { name: "editor", namespace: "shop" };
        const rules = [{ apiGroups: ["policies.kyverno.io"], resources: ["*"], verbs: ["patch"] }];
        const binding = { roleRef: { kind: "Role", name: "editor" }, subjects: [{ kind: "User", name: "bob" }] };
        await api.create(
          { apiVersion: RBAC, kind: "Role", metadata, rules },
          { apiVersion: RBAC, kind: "RoleBinding", metadata, ...binding },
          map("doomed", "early", {}),
        );
        await api.patch(early, { metadata: { labels: { touched: "by-a-controller" } } });
        expect((await api.status(early, "Invalid")).message).toContain("pratique.dev/reviewed");
        const review = { metadata: { annotations: { "pratique.dev/reviewed": "today" } } };
        const asBob = { "content-type": "application/merge-patch+json", "impersonate-user": "bob" };
        await eventually("the refusal", async () => {
          const { body } = await plane.request("PATCH", `${api.path(early)}/early`, review, asBob);
          return /bob may not list, delete configmaps/.test(body.message);
        });
        expect(await api.get(map("doomed"))).toBeDefined();

        await api.patch(early, review);
        await api.gone(map("doomed"));
        expect((await get(CHECKS)).items.filter(isOf("early"))).toHaveLength(1);
        await api.delete(early);
        await eventually("its Lease to go", async () => !(await get(CHECKS)).items.some(isOf("early")));
      });

      test("a policy takes effect when it is applied, edited, excepted and deleted", async () => {
        const validations = (message) => [{ expression: "object.metadata.name in exceptions.allowedValues", message }];
        const names = policy("ValidatingPolicy", "names", {
          matchConstraints: labelled("names", rule("resourcequotas")),
          validations: validations("first"),
        });
        const [a, b] = ["a", "b"].map((name) => object("ResourceQuota", name, "shop", "names"));
        await api.apply(names);
        await denied(a, "first");
        await api.patch(names, { spec: { validations: validations("second") } });
        await denied(a, "second");

        const policyRefs = [{ kind: "ValidatingPolicy", name: "names" }];
        await api.create(
          policy("PolicyException", "untrusted", { policyRefs }, "shop"),
          policy("PolicyException", "trusted", { policyRefs, allowedValues: ["a"] }, "pratique-system"),
        );
        await allowed(a);
        expect((await answer(b)).message).toContain("second");
        await api.delete(names);
        await allowed(b);
      });

      test("mutateExisting changes stored objects, and a mutation that never settles does not loop", async () => {
        await api.create(map("old", "stamp", { n: "" }));
        const expression = 'Object{data: {"n": object.data.n + "x"}}';
        const mutations = [{ patchType: "ApplyConfiguration", applyConfiguration: { expression } }];
        const evaluation = { mutateExisting: on, admission: { enabled: true } };
        const matchConstraints = labelled("stamp", rule("configmaps", ["UPDATE"]));
        await api.apply(
          policy("MutatingPolicy", "stamp", {
            matchConstraints,
            targetMatchConstraints: matchConstraints,
            evaluation,
            mutations,
          }),
        );
        await api.until(map("old"), ({ data }) => data.n === "x");
        await api.patch(map("old"), { data: { n: "y" } });
        await api.until(map("old"), ({ data }) => data.n === "yx");
        // Time enough for a loop to show.
        await api.apply(generating("stamp-pause", rule("serviceaccounts")));
        expect((await api.get(map("old"))).data.n).toBe("yx");
      });

      test("an expression's targets are changed for the stored triggers, once for each edit", async () => {
        const names = ["chosen-a", "chosen-late"];
        await api.create(...names.map((name) => account(name, "chosen")), map(names[0], undefined, { n: "" }));
        const adding = (text) => [
          {
            patchType: "ApplyConfiguration",
            applyConfiguration: { expression: `Object{data: {"n": object.data.n + "${text}"}}` },
          },
        ];
        const chosen = await api.create(
          policy("MutatingPolicy", "chosen", {
            matchConstraints: labelled("chosen", rule("serviceaccounts")),
            targetMatchConstraints: { expression: 'resource.Get("v1", "configmaps", "shop", object.metadata.name)' },
            evaluation: { mutateExisting: on, admission: { enabled: false } },
            mutations: adding("x"),
          }),
        );
        expect((await api.status(chosen, "Failing")).message).toContain("chosen-late");
        await api.create(map(names[1], undefined, { n: "" }));
        await api.status(chosen, "Applied");
        await api.patch(chosen, { spec: { mutations: adding("y") } });
        for (const name of names)
          expect((await api.until(map(name), ({ data }) => data.n.endsWith("y"))).data.n).toBe("xy");
        await api.delete(chosen);
      });

      test("synchronize restores, updates and deletes, and leaves what is not its own", async () => {
        await api.create(account("before", "sync"), map("taken-out", undefined, { of: "someone" }));
        const sync = await api.apply(generating("sync", rule("serviceaccounts"), { synchronize: on }));
        await api.post(account("dry", "sync"), "?dryRun=All");
        await api.create(...["taken", "one", "two", "three"].map((name) => account(name, "sync")));
        const { metadata } = await api.until(map("one-out"));
        await api.patch(map("one-out"), { metadata: { labels: null }, data: { of: "edited", more: "too" } });
        await api.until(map("one-out"), ({ data }) => JSON.stringify(data) === '{"of":"one"}');
        await api.delete(map("one-out"));
        await api.until(map("one-out"), (found) => found.metadata.uid !== metadata.uid);

        const [, three] = await Promise.all(["two-out", "three-out"].map((name) => api.until(map(name))));
        // Copies of an output: one as it is, and one that names a trigger which is gone.
        const { labels, annotations } = three.metadata;
        const copies = [labels, { ...labels, "generate.kyverno.io/trigger-uid": "0000" }].map((own, i) => ({
          ...map(""),
          metadata: { name: `copy-${i}`, namespace: "shop", labels: own, annotations },
        }));
        await api.create(...copies);
        await api.delete(account("two"));
        await api.patch(account("three"), { metadata: { labels: null } });
        await Promise.all(["two-out", "three-out"].map((name) => api.gone(map(name))));

        const editedTo = (value) => ({ spec: { generate: generating("", {}, {}, value).spec.generate } });
        await api.patch(sync, editedTo("(( object.missing ))"));
        expect((await api.status(sync, "Failing")).message).toContain("no such key: missing");
        expect((await api.get(map("one-out"))).data).toEqual({ of: "one" });
        await api.patch(sync, editedTo("new"));
        await api.until(map("one-out"), ({ data }) => data.of === "new");
        await api.delete(sync);
        await api.gone(map("one-out"));
        expect(await Promise.all(["before-out", "dry-out"].map((name) => api.get(map(name))))).toEqual([
          undefined,
          undefined,
        ]);
        expect((await api.get(map("taken-out"))).data).toEqual({ of: "someone" });
        expect(await Promise.all(copies.map((one) => api.get(one)))).not.toContain(undefined);
      });

      test("without synchronize, only server-side apply renews an output when its trigger is updated", async () => {
        const names = ["applied", "created"];
        const updates = rule("serviceaccounts", ["CREATE", "UPDATE"]);
        for (const name of names) {
          const made = generating(name, updates, {}, undefined, { useServerSideApply: name === "applied" });
          // Written after the first, so it shows that the update has been dealt with.
          const value = `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}-(( object.metadata.resourceVersion )), namespace: shop}}`;
          made.spec.generate.push({ template: { interpolate: "cel", value } });
          await api.apply(made);
          const trigger = await api.create(account(name, name));
          await api.until(map(`${name}-out`));
          await api.patch(map(`${name}-out`), { data: { of: "edited", more: "too" } });
          const { metadata } = await api.patch(trigger, { automountServiceAccountToken: false });
          await api.until(map(`${name}-${metadata.resourceVersion}`));
          await api.delete(made);
        }
        expect(await Promise.all(names.map(async (name) => (await api.get(map(`${name}-out`))).data))).toEqual([
          { of: "applied", more: "too" },
          { of: "edited", more: "too" },
        ]);
      });

      test("a clone follows its source, and outlives a policy that looks in the wrong place", async () => {
        const secret = (namespace, value) => object("Secret", "token", namespace, undefined, { stringData: { value } });
        const cloning = (name) => [
          { expression: `generator.Apply(object.metadata.name, [resource.Get("v1", "secrets", "vault", "${name}")])` },
        ];
        await api.create(secret("vault", "1"), object("Namespace", "team", undefined, "clone"));
        const evaluation = { synchronize: on, generateExisting: on };
        const clone = await api.apply(
          policy("GeneratingPolicy", "clone", {
            matchConstraints: labelled("clone", rule("namespaces")),
            evaluation,
            generate: cloning("token"),
          }),
        );
        await api.until(secret("team"));
        await api.patch(secret("vault"), { stringData: { value: "2" } });
        await api.until(secret("team"), ({ data }) => atob(data.value) === "2");

        await api.patch(clone, { spec: { generate: cloning("tokne") } });
        await api.status(clone, "Failing");
        expect(await api.get(secret("team"))).toBeDefined();
        await api.patch(clone, { spec: { generate: cloning("token") } });
        await api.status(clone, "Applied");

        await api.create(map("token", undefined, {}, "vault"));
        const expression = cloning("token")[0].expression.replace("secrets", "configmaps");
        await api.patch(clone, { spec: { generate: [{ expression }] } });
        await Promise.all([api.until(map("token", undefined, {}, "team")), api.gone(secret("team"))]);
        await api.patch(clone, { spec: { generate: cloning("token") } });
        await api.until(secret("team"));
        await api.delete(secret("vault"));
        await api.gone(secret("team"));
      });

      test("what Kyverno has generated is taken over", async () => {
        const { metadata } = await api.create(account("moved", "moved"));
        const ofTrigger = (name, uid) => {
          const parts = { name, uid, namespace: "shop", kind: "ServiceAccount", group: "", version: "v1" };
          const labels = Object.entries(parts).map(([key, value]) => [`generate.kyverno.io/trigger-${key}`, value]);
          const output = map(`${name}-out`, undefined, { of: "Kyverno's" });
          output.metadata.labels = {
            "app.kubernetes.io/managed-by": "kyverno",
            "generate.kyverno.io/policy-name": "moved",
            ...Object.fromEntries(labels),
          };
          return output;
        };
        const before = await api.create(ofTrigger("stray", "0000"), ofTrigger("moved", metadata.uid));
        await api.create(generating("moved", rule("serviceaccounts"), { synchronize: on }));
        const after = await api.until(map("moved-out"), ({ data }) => data.of === "moved");
        expect(after.metadata).toMatchObject({ uid: before.metadata.uid, labels: before.metadata.labels });
        await api.delete(account("moved"));
        await api.gone(map("moved-out"));
        // Only its labels say that it was generated.
        expect(await api.get(map("stray-out"))).toBeDefined();
      });

      test("a policy that reads the user acts on a request only once that has gone through", async () => {
        const range = (name) => object("LimitRange", name, "shop", "user", { spec: { limits: [] } });
        const user = generating(
          "user",
          rule("limitranges", ["CREATE", "DELETE"]),
          {},
          "(( request.operation )) by (( request.userInfo.username ))",
        );
        user.spec.generate[0].template.value = user.spec.generate[0].template.value.replace(
          "object.metadata.name",
          "request.name",
        );
        await api.apply(user);
        await routed("limitranges");
        let tries = 0;
        const name = await eventually("the webhook to be called", async () => {
          const { metadata } = await api.create(range(`r${++tries}`));
          const isRecorded = (await get(TRIGGERS)).items.some(({ spec }) => spec.request.name === metadata.name);
          return (isRecorded || (await api.get(map(`${metadata.name}-out`)))) && metadata.name;
        });
        expect((await api.until(map(`${name}-out`))).data.of).toMatch(/^CREATE by \S+$/);

        // It passes every webhook, and then fails in storage.
        await api.delete(map(`${name}-out`));
        expect((await api.post(range(name))).status).toBe(409);
        await api.post(range("dry"), "?dryRun=All");
        await api.delete(range(name));
        expect((await api.until(map(`${name}-out`))).data.of).toMatch(/^DELETE by /);
        expect((await get(TRIGGERS)).items.map(({ spec }) => spec.request.name)).not.toContain("dry");
      });

      test("a request to a subresource is acted on only if it has had its effect", async () => {
        const spec = { containers: [{ name: "a", image: "a" }], automountServiceAccountToken: false };
        const pod = (name) => object("Pod", name, "shop", `sub-${name}`, { spec });
        const resources = ["pods/eviction", "pods/exec", "pods/binding", "replicationcontrollers/scale"];
        const matchConstraints = {
          resourceRules: [{ ...rule("", ["CREATE", "UPDATE", "CONNECT"]).resourceRules[0], resources }],
        };
        const value = `{apiVersion: v1, kind: ConfigMap, metadata: {name: (( request.subResource ))-(( request.name )), namespace: shop}}`;
        const controller = object("ReplicationController", "web", "shop", undefined, {
          spec: { replicas: 0, template: { metadata: { labels: { app: "web" } }, spec } },
        });
        await api.create(...["guarded", "free", "closed", "open"].map(pod), controller, {
          ...object("PodDisruptionBudget", "guard", "shop"),
          apiVersion: "policy/v1",
          spec: { minAvailable: 1, selector: { matchLabels: { test: "sub-guarded" } } },
        });
        await api.patch(pod("guarded"), { status: { phase: "Running" } }, "/status");
        const noExec = await api.apply(
          policy("ValidatingPolicy", "no-exec", {
            matchConstraints: rule("pods/exec", ["CONNECT"]),
            validations: [{ expression: 'request.name != "closed"', message: "it is closed" }],
          }),
        );
        const post = async (name, subresource, body) =>
          (await plane.request("POST", `${api.path(pod(name))}/${name}/${subresource}`, body)).body;
        const exec = (name) => post(name, "exec?command=ls&stdout=true");
        const evict = (name) =>
          post(name, "eviction", { ...object("Eviction", name, "shop"), apiVersion: "policy/v1" });
        const bind = (name) =>
          post("open", "binding", object("Binding", "open", "shop", undefined, { target: { name } }));
        const recorded = async () =>
          (await get(TRIGGERS)).items.map(({ spec: { request } }) => `${request.subResource}-${request.name}`);
        await eventually("the denial", async () => /it is closed/.test((await exec("closed")).message));
        const made = await api.apply(
          policy("GeneratingPolicy", "sub", {
            matchConstraints,
            generate: [{ template: { interpolate: "cel", value } }],
          }),
        );
        await eventually("a refused eviction to be recorded", async () => {
          expect(await evict("guarded")).toMatchObject({ code: 429 });
          return (await recorded()).includes("eviction-guarded");
        });

        expect([await exec("missing"), await exec("closed")]).toMatchObject([{ code: 404 }, { code: 422 }]);
        await exec("open");
        expect([await evict("free"), await bind("node")]).toMatchObject([{ code: 201 }, { code: 201 }]);
        await api.patch(controller, { spec: { replicas: 1 } }, "/scale");
        for (const name of ["exec-open", "eviction-free", "binding-open", "scale-web"]) await api.until(map(name));
        for (const name of ["exec-missing", "exec-closed", "eviction-guarded"])
          expect(await api.get(map(name))).toBeUndefined();
        await Promise.all([api.delete(made), api.delete(noExec)]);
      });

      test("a DeletingPolicy says which right it lacks, and spares what errs or is excepted", async () => {
        const template = (name, due, namespace = "shop") => {
          const made = object("PodTemplate", name, namespace, "old", {
            template: { spec: { containers: [{ name: "a", image: "a" }] } },
          });
          return { ...made, metadata: { ...made.metadata, annotations: due && { due } } };
        };
        const kept = [
          template("young", "no"),
          template("errs"),
          template("excepted", "yes"),
          template("system", "yes", "kube-system"),
        ];
        const matchConditions = [{ name: "it", expression: 'object.metadata.name == "excepted"' }];
        const conditions = [{ name: "due", expression: 'object.metadata.annotations.due == "yes"' }];
        const old = policy("DeletingPolicy", "old", {
          matchConstraints: labelled("old", rule("podtemplates")),
          schedule: "* * * * * * *",
          conditions,
        });
        const exception = policy(
          "PolicyException",
          "keep",
          { policyRefs: [{ kind: "DeletingPolicy", name: "old" }], matchConditions },
          "pratique-system",
        );
        await api.create(...kept, template("zz-due", "yes"), exception, old);
        expect((await api.status(old, "MissingRights")).message).toMatch(
          /may not list, delete podtemplates; .*aggregate-to=pratique/,
        );
        await api.create(
          grant("templates", { apiGroups: [""], resources: ["podtemplates"], verbs: ["list", "delete"] }),
        );
        await api.gone(template("zz-due"));
        expect(await Promise.all(kept.map((one) => api.get(one)))).not.toContain(undefined);
        expect((await api.until(old, ({ status }) => status.lastExecutionTime)).status.lastExecutionTime).toMatch(/Z$/);
        await api.delete(old);
      });

      test("a namespaced policy stays in its namespace, and within its author's rights", async () => {
        const copying = (source, to = "object.data.to") => ({
          matchConstraints: labelled("twin", rule("configmaps")),
          generate: [
            {
              expression: `generator.Apply(${to}, [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "copy"}, "data": ${source}}])`,
            },
          ],
        });
        const twin = (name, spec) => policy("NamespacedGeneratingPolicy", name, spec, "shop");
        const rules = [
          {
            apiGroups: ["", "policies.kyverno.io"],
            resources: ["configmaps", "namespacedgeneratingpolicies"],
            verbs: ["*"],
          },
        ];
        const metadata = { name: "author", namespace: "shop" };
        await api.create(
          { apiVersion: RBAC, kind: "Role", metadata, rules },
          {
            apiVersion: RBAC,
            kind: "RoleBinding",
            metadata,
            roleRef: { kind: "Role", name: "author" },
            subjects: [{ kind: "User", name: "ann" }],
          },
        );
        const asAnn = async (one) => (await api.post(one, "", { "impersonate-user": "ann" })).body;
        const stealing = twin("steal", copying('resource.Get("v1", "secrets", "db").data'));
        await eventually("the refusal", async () => /ann may not get secrets/.test((await asAnn(stealing)).message));
        const copy = await asAnn(twin("copy", copying("object.data")));
        await api.status(copy, "Applied");

        await api.create(map("elsewhere", "twin", { to: "shop" }, "vault"), map("escape", "twin", { to: "vault" }));
        expect((await api.status(copy, "Failing")).message).toContain("cannot reach configmaps in vault");
        await api.create(map("home", "twin", { to: "shop", from: "home" }));
        expect((await api.until(map("copy"))).data.from).toBe("home");
        expect(await api.get(map("copy", "", {}, "vault"))).toBeUndefined();
      });
    });

    test("a policy that denies everything can still be edited and deleted", async () => {
      const resourceRules = [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"] }];
      const wall = policy("ValidatingPolicy", "wall", {
        matchConstraints: { resourceRules },
        validations: [{ expression: "false", message: "a wall" }],
      });
      await api.apply(wall);
      await denied(map("any"), "a wall");
      await api.patch(wall, { metadata: { finalizers: ["example.com/hold"] } });
      await api.delete(wall);
      await allowed(map("any"));
    });

    test("a restart loses no work, repeats none, and in audit mode nothing is written", async () => {
      const [once, kept, going] = await Promise.all([
        api.apply(generating("once", rule("serviceaccounts"), { generateExisting: on })),
        api.apply(generating("kept", rule("serviceaccounts"), { synchronize: on })),
        api.apply(generating("going", rule("serviceaccounts"), { synchronize: on })),
      ]);
      const triggers = { done: once, lost: kept, orphan: kept, left: going };
      await api.create(...Object.entries(triggers).map(([name, { metadata }]) => account(name, metadata.name)));
      await Promise.all(Object.keys(triggers).map((name) => api.until(map(`${name}-out`))));
      const [first] = fleet.replicas;
      await fleet.remove(first);

      // The webhook fails closed for what the other tests' policies match.
      for (const path of CONFIGURATIONS) await plane.request("DELETE", `${path}/pratique`);
      await allowed(policy("ValidatingPolicy", "probe", {}));
      await Promise.all([
        api.delete(map("done-out")),
        api.delete(map("lost-out")),
        api.delete(account("orphan")),
        api.delete(going),
        api.create(account("missed", "once")),
      ]);

      const versions = async () =>
        (await Promise.all(["/api/v1/configmaps", LEASES, api.path(once)].map(get))).map(({ items }) =>
          items.map(({ metadata }) => metadata.resourceVersion),
        );
      const before = await versions();
      const auditing = await fleet.add(["--mode", "audit", "--workers", "0"]);
      await fleet.registered();
      const spec = { matchConstraints: labelled("lent", rule("configmaps")), schedule: "* * * * * * *" };
      const lent = policy("NamespacedDeletingPolicy", "lent", spec, "lent");
      const rules = [{ apiGroups: ["policies.kyverno.io"], resources: ["*"], verbs: ["create"] }];
      const metadata = { name: "author", namespace: "lent" };
      const binding = { roleRef: { kind: "Role", name: "author" }, subjects: [{ kind: "User", name: "ann" }] };
      await api.create(
        object("Namespace", "lent"),
        { apiVersion: RBAC, kind: "Role", metadata, rules },
        { apiVersion: RBAC, kind: "RoleBinding", metadata, ...binding },
      );
      await eventually("a policy that audit mode lets in to be refused", async () => {
        await plane.request("DELETE", `${api.path(lent)}/lent`);
        await api.post(lent, "", { "impersonate-user": "ann" });
        return (await get(CHECKS)).items.some(isOf("lent"));
      });
      await fleet.remove(auditing);
      expect(await versions()).toEqual(before);

      await fleet.add(["--workers", "0"]);
      await Promise.all([
        api.until(map("missed-out")),
        api.until(map("lost-out")),
        api.gone(map("orphan-out")),
        api.gone(map("left-out")),
      ]);
      expect(await api.get(map("done-out"))).toBeUndefined();
      expect((await api.status(lent, "Invalid")).message).toContain("its author is not known to have the rights");
    });

    test("beside a running Kyverno no status is written, and outputs stay when a CRD takes their policies along", async () => {
      const metadata = { name: "kyverno", labels: { "webhook.kyverno.io/managed-by": "kyverno" } };
      await plane.request("POST", CONFIGURATIONS[1], { metadata });
      const quiet = await api.create(generating("quiet", rule("serviceaccounts"), { synchronize: on }));
      await api.create(account("quiet", "quiet"));
      await api.until(map("quiet-out"));
      // A status would come a second after the policy.
      await new Promise((resolve) => setTimeout(resolve, 1200));
      expect((await api.get(quiet)).status).toBeUndefined();

      await plane.request("DELETE", `${DEFINITIONS}/generatingpolicies.policies.kyverno.io`);
      await eventually(
        "the progress to go",
        async () => !JSON.stringify(await get(LEASES)).includes("GeneratingPolicy/quiet"),
      );
      expect(await api.get(map("quiet-out"))).toBeDefined();
    });

    test("uninstall deletes the Leases of the authors' checks", async () => {
      expect((await get(CHECKS)).items).not.toEqual([]);
      await Promise.all(fleet.replicas.map((replica) => fleet.remove(replica)));
      const { status, stderr } = await pratique(["uninstall", "--kubeconfig", plane.kubeconfig]);
      expect(status, stderr).toBe(0);
      expect((await get(CHECKS)).items).toEqual([]);
    });
  },
);
