import { MemoryCluster } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { refuseUnreachablePolicies } from "@pratique/matcher";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { matching, validating } from "../../../packages/cel-policy/src/policies.fixture.js";
import { eventually, hasPrograms, serverIsBefore } from "../../control-plane/index.js";
import { diceFor } from "../cel/dice.fixture.js";
import { pratique, scratchFolder } from "../command.fixture.js";
import { CONFIGURATIONS } from "../fleet.fixture.js";
import { Cluster, definitionOf, DEFINITIONS, VERSIONS } from "./cluster.fixture.js";
import {
  NAMESPACES,
  objectOf,
  pathOf,
  pluginsOf,
  policyOf,
  requestOf,
  RESOURCES,
  STORED,
  tenant,
} from "./generator.fixture.js";

const SEED = Number(process.env.ROUTING_SEED ?? 1);
const ROUNDS = Number(process.env.ROUTING_ROUNDS ?? 6);

const [widgets, gizmos, , , [pod], [namespace]] = RESOURCES;
const action = (name, { group, version, kind }, does, more) =>
  pluginsOf({ name, action: { kind: { group, version, kind }, event: "IsCreatedOrUpdated", does, ...more } });
const findingsIn = (calls) =>
  calls
    .flatMap(({ findings }) => findings.map(({ policy, action: act, message }) => `${act} ${policy}: ${message}`))
    .sort();

function isReachable(plugin) {
  try {
    return Boolean(refuseUnreachablePolicies([plugin], { namespace: "pratique-system" }));
  } catch (error) {
    expect(error.message).toContain("can never run");
    return false;
  }
}

const ON_WEBHOOKS = validating("no-hooks", {
  ...matching("mutatingwebhookconfigurations", { apiGroups: ["admissionregistration.k8s.io"] }),
  validations: ["false"],
});

test("build refuses a policy on webhook configurations, and says what to do", async () => {
  const folder = scratchFolder({ "policies/policy.json": ON_WEBHOOKS[0], "policies/binding.json": ON_WEBHOOKS[1] });
  onTestFinished(folder.remove);
  const { status, stderr } = await pratique(["build", "--policies", "policies", "--image", "hook"], {
    cwd: folder.path,
  });
  expect(status).toBe(2);
  expect(stderr).toMatch(/the policy no-hooks can never run: .*apply it natively/);
});

describe.skipIf(!hasPrograms())("a request reaches its policies through a real API server", () => {
  let cluster;
  const create = (form, metadata = { name: "c" }, query = "?dryRun=All") =>
    cluster.send("POST", pathOf(form, "shop") + query, objectOf(form, "shop", metadata));

  beforeAll(async () => {
    cluster = await Cluster.start();
    await cluster.create(DEFINITIONS, definitionOf("Widget"));
    await cluster.create(DEFINITIONS, definitionOf("Gizmo", VERSIONS, cluster.conversion));
    for (const { metadata } of NAMESPACES) {
      await cluster.create("/api/v1/namespaces", { metadata });
      for (const [form] of RESOURCES.filter(([one]) => one !== namespace)) {
        for (const own of STORED) await cluster.create(pathOf(form, metadata.name), objectOf(form, metadata.name, own));
      }
    }
  });
  afterAll(() => cluster?.stop());

  test.each([widgets, gizmos].map((forms) => [forms[0].kind, forms]))(
    "beside a Tenant, two policies each get a %s once, in their own version",
    async (_kind, [beta, v1, v2]) => {
      const reserved = [];
      const counter = (version) => ({
        name: `count-${version}`,
        match: { kindRule: { group: beta.group, version, kind: beta.kind, operations: ["CREATE"] } },
        validate: () => [],
        reserve: ({ object }) => void reserved.push(`${version}: ${object.apiVersion}`),
      });
      const counting = { name: "counting", validators: ["v1", "v2", undefined].map(counter) };
      await cluster.serve([...action("one", v1, "mutate"), ...action("two", v2, "mutate"), counting, tenant()]);
      const { body } = await create(beta, { name: "counted" }, "");
      expect(body.metadata.annotations.seen).toBe(" one@example.com/v1 two@example.com/v2");
      expect(reserved.sort()).toEqual(["undefined: example.com/v1beta1", "v1: example.com/v1", "v2: example.com/v2"]);
    },
  );

  test("a CRD or a version that is installed later is judged from its first request", async () => {
    const late = (version) => ({ ...widgets[0], version, kind: "Late", resource: "lates" });
    const rule = (version) => ({
      resourceRules: [{ apiGroups: ["example.com"], apiVersions: [version], resources: ["lates"], operations: ["*"] }],
    });
    const refusal = (name, version, binding) =>
      pluginsOf({ documents: validating(name, { matchConstraints: rule(version), validations: ["false"] }, binding) });
    await cluster.serve([
      ...action("action", late("v1"), "deny"),
      ...refusal("cel", "v1"),
      ...refusal("bound", "*", { matchResources: rule("v1") }),
      tenant(),
    ]);
    const deniers = async (version) => {
      const { calls } = await eventually(version, () =>
        create(late(version)).then((reply) => reply.status !== 404 && reply),
      );
      return calls.flatMap(({ findings }) => findings.map(({ policy }) => policy)).sort();
    };
    await cluster.create(DEFINITIONS, definitionOf("Late", ["v1", "v1beta1"]));
    expect(await deniers("v1beta1")).toEqual(["action/validate-1", "bound", "cel"]);
    await cluster.send("PATCH", `${DEFINITIONS}/lates.example.com`, definitionOf("Late", ["v1", "v1beta1", "v3"]));
    expect(await deniers("v3")).toEqual(["action/validate-1", "bound", "cel"]);
  });

  test("a Namespace with a generated name is mutated once, whatever name label it claims", async () => {
    await cluster.serve(action("mark", namespace, "mutate"));
    const seenIn = async (metadata) => (await create(namespace, metadata)).body.metadata.annotations?.seen;
    const forged = { "kubernetes.io/metadata.name": "kube-system" };
    expect(await seenIn({ generateName: "x-", labels: forged })).toBe(" mark@v1");
    expect(await seenIn({ generateName: "x-" })).toBe(" mark@v1");
    expect(await seenIn({ name: "x", labels: forged })).toBe(" mark@v1");
  });

  test("a custom resource that is called namespaces is judged once, by the namespace that it is in", async () => {
    const form = { ...widgets[0], version: "v1", kind: "Bus", resource: "namespaces" };
    const definition = definitionOf("Namespace", ["v1"]);
    definition.spec.names.kind = form.kind;
    await cluster.create(DEFINITIONS, definition);
    await cluster.serve([tenant()]);
    const outcome = async (place, labels) => {
      const object = objectOf(form, place, { name: "bus", labels: { tier: "db", ...labels } });
      const { status, calls } = await cluster.send("POST", `${pathOf(form, place)}?dryRun=All`, object);
      return [status, calls.length];
    };
    await eventually("the resource", async () => (await outcome("lab"))[0] === 201);
    for (const labels of [{}, { "kubernetes.io/metadata.name": "kube-system" }, NAMESPACES[0].metadata.labels])
      expect(await outcome("shop", labels)).toEqual([403, 2]);
    expect(await outcome("kube-system")).toEqual([201, 0]);
  });

  test("an action on Pod updates gets a resize, and a status that changes labels unless a node sends it", async () => {
    await cluster.serve(action("frozen", pod, "deny"));
    const patch = async (subresource, body, groups) => {
      const { status, calls } = await cluster.send(
        "PATCH",
        `${pathOf(pod, "shop")}/b/${subresource}?dryRun=All`,
        body,
        groups,
      );
      return [status, calls.length];
    };
    const relabel = { metadata: { labels: { tier: "db" } } };
    const resize = ["requests", "limits"].map((part) => ({
      op: "replace",
      path: `/spec/containers/0/resources/${part}/cpu`,
      value: "2",
    }));
    // That subresource came with 1.33.
    if (!serverIsBefore("1.33")) expect(await patch("resize", resize)).toEqual([403, 1]);
    expect(await patch("status", relabel)).toEqual([403, 1]);
    expect(await patch("status", relabel, ["system:nodes"])).toEqual([200, 0]);
    expect(await patch("status", { status: { message: "fine" } })).toEqual([200, 0]);
  });

  test("the namespace of another installation is left out for as long as that is registered", async () => {
    await cluster.serve(action("frozen", pod, "deny"));
    const labels = { "app.kubernetes.io/name": "pratique", "app.kubernetes.io/instance": "other" };
    const isJudged = async () => (await create(pod)).status === 403;
    await cluster.plane.request(
      "PATCH",
      "/api/v1/namespaces/shop",
      { metadata: { labels } },
      { "content-type": "application/merge-patch+json" },
    );
    expect(await isJudged()).toBe(true);

    const annotations = { "pratique.dev/namespace": "shop" };
    await cluster.create(CONFIGURATIONS[1], { metadata: { name: "other", labels, annotations } });
    await eventually("the namespace to be left out", async () => !(await isJudged()));
    await cluster.plane.request("DELETE", `${CONFIGURATIONS[1]}/other`);
    await eventually("the namespace to be judged again", isJudged);
    const { body } = await cluster.plane.request("GET", `${CONFIGURATIONS[1]}/pratique`);
    expect(body.metadata.annotations).toMatchObject({ "pratique.dev/namespace": "pratique-system" });
  });

  test("a set with a policy that can never run is refused, and the last good one goes on", async () => {
    await cluster.serve(action("frozen", pod, "deny"));
    await expect(cluster.serve(pluginsOf({ documents: ON_WEBHOOKS }))).rejects.toThrow(
      "the policy no-hooks can never run",
    );
    expect((await create(pod)).status).toBe(403);
  });

  /** Sends the requests, and holds each against an engine with no API server. Gives the verdicts. */
  async function compare(policies, hasTenant, requests, tally) {
    const plugins = () => [...policies.flatMap(pluginsOf), ...(hasTenant ? [tenant()] : [])];
    // Offline nothing can call a conversion webhook, so there a Gizmo goes without.
    const memory = new MemoryCluster([...NAMESPACES, ...["Widget", "Gizmo"].map((kind) => definitionOf(kind))]);
    const offline = new Engine({ cluster: memory });
    // What a server refuses stays in offline, where it must then find nothing.
    await Promise.all([offline.load(plugins()), cluster.serve(plugins().filter(isReachable))]);

    const verdicts = [];
    for (const sent of requests) {
      const { status, body, calls, asSent } = await cluster.send(...sent);
      const context = JSON.stringify({ sent, reply: body.message, hasTenant, policies });
      const mutation = await offline.mutate(asSent.mutate, { timeoutMs: 30_000 });
      const validation = asSent.validate
        ? await offline.validate(asSent.validate, { timeoutMs: 30_000 })
        : { findings: [] };
      const want = findingsIn([mutation, validation]);
      expect(findingsIn(calls), context).toEqual(want);
      expect(status < 300, context).toBe(!want.some((finding) => finding.startsWith("deny")));
      const seen = mutation.object?.metadata.annotations?.seen;
      const marks = calls.flatMap(({ object }) => object?.metadata.annotations?.seen ?? []);
      expect(marks.at(-1), context).toBe(seen);
      for (const { object } of calls.map(({ request }) => request).filter(({ object }) => object?.kind === "Gizmo")) {
        expect(object.spec.shape, context).toBe(object.apiVersion);
      }
      const isConverted = ({ request, findings, patch }) =>
        JSON.stringify(request.resource) !== JSON.stringify(request.requestResource) && (patch || findings.length > 0);
      tally.converted += Number(calls.some(isConverted));
      tally.mutated += Number(seen !== undefined);
      tally[status < 300 ? "allowed" : "denied"]++;
      verdicts.push({ isAllowed: status < 300, context });
    }
    await offline.stop();
    return verdicts;
  }

  test(
    "for generated policies the live verdict is the offline one, and one more policy undoes no denial",
    { timeout: Math.max(180_000, ROUNDS * 20_000) },
    async () => {
      const tally = { allowed: 0, denied: 0, mutated: 0, converted: 0 };
      for (let seed = SEED; seed < SEED + ROUNDS; seed++) {
        const dice = diceFor(seed);
        const resources = dice.times(2, (i) => RESOURCES[(seed + i * dice.below(6)) % RESOURCES.length]);
        const policies = dice.times(3 + dice.below(4), (i) => policyOf(dice, `p${i}`, resources, dice.chance(40)));
        const requests = dice.times(25, () => requestOf(dice, resources));
        const [hasTenant, addsTenant] = dice.pick([
          [false, true],
          [true, false],
          [false, false],
        ]);
        const added = addsTenant ? [] : [policyOf(dice, "added", resources, false)];

        const before = await compare(policies, hasTenant, requests, tally);
        const after = await compare([...added, ...policies], hasTenant || addsTenant, requests, tally);
        expect(after.filter(({ isAllowed }, i) => isAllowed && !before[i].isAllowed)).toEqual([]);
      }
      if (process.env.ROUTING_ROUNDS) console.log(tally);
      expect(Math.min(...Object.values(tally))).toBeGreaterThan(ROUNDS);
    },
  );
});
