import { expect, test } from "vitest";
import { call, createRequest } from "../../../core/src/requests.fixture.js";
import {
  admission,
  container,
  enforcing,
  ingress,
  judged,
  namespace,
  object,
  podWith,
  root,
  service,
  stranger,
  tenant,
} from "../tenants.fixture.js";

const ownImages = { action: "allow", workloads: { registries: [{ exp: "^own/", policy: ["Always"] }] } };
const deployment = (spec, metadata) => object("apps/v1", "Deployment", { spec: { template: { metadata, spec } } });
const policies = (resources, rest = {}, targets = undefined) => ({ ...rest, workloads: { targets, resources } });
const resourcesAfter = async (given, resources) =>
  (await judged(given, podWith({ containers: [container(resources)] }))).object.spec.containers[0].resources;

test("a denial names the field, the value, the Tenant, the rule and what is allowed, and all are reported", async () => {
  const rules = enforcing(
    ownImages,
    { workloads: { qosClasses: ["BestEffort"] } },
    { action: "audit", workloads: { registries: [{ exp: "web" }] } },
  );
  const { denials, audits } = await judged(rules, podWith({ initContainers: [container({}, { image: "own/a" })] }));
  expect(denials).toEqual([
    'spec.containers[0].image: the image "web:1" is not allowed by Tenant shop (spec.rules[0]); allowed: /^own//',
    'spec.initContainers[0].imagePullPolicy: a pull policy for the image "own/a" is required by Tenant shop (spec.rules[0]); allowed: Always',
    'status.qosClass: the QoS class "BestEffort" is denied by Tenant shop (spec.rules[1]); allowed: anything but BestEffort',
  ]);
  expect(audits).toEqual([
    'spec.containers[0].image: the image "web:1" matches /web/, noted by Tenant shop (spec.rules[2])',
  ]);
});

test("offline, no phase makes a promise", async () => {
  const rules = [
    {
      audience: [{ kind: "Custom", name: "CapsuleUser" }],
      enforce: ownImages,
      quota: [{ name: "a", hard: { pods: 0 } }],
    },
  ];
  const { engine } = await admission(tenant({ rules }));
  expect(engine.mutate(createRequest(podWith()), call)).toEqual({ findings: [] });
  expect(engine.validate(createRequest(podWith()), call).findings).toHaveLength(2);
});

test.each([
  ["resize", ["Remove"]],
  ["ephemeralcontainers", ["web:1"]],
  ["status", []],
  [undefined, ['"tier"', "web:1", "Remove"]],
])("an update of %s runs its own checks alone", async (subResource, expected) => {
  const metadata = [{ kinds: ["Pod"], labels: { tier: { required: true } } }];
  const rules = enforcing({ ...ownImages, metadata }, policies({ limits: { cpu: { policy: "Remove" } } }));
  const pod = podWith({ containers: [container({ limits: { cpu: "1" } })] });
  const { denials } = await judged(rules, pod, { subResource, oldObject: pod });
  expect(denials).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test("dropping a finalizer is allowed unchanged, and adding one is not", async () => {
  const rules = enforcing({ ...ownImages, metadata: [{ kinds: ["Pod"], labels: { a: { managed: "b" } } }] });
  const going = (finalizers) => podWith({}, { deletionTimestamp: "2026-01-01T00:00:00Z", finalizers });
  expect(await judged(rules, going(undefined), { oldObject: going(["a"]) })).toMatchObject({
    allowed: true,
    patch: [],
  });
  expect((await judged(rules, going(["c"]), { oldObject: going(["a", "b"]) })).allowed).toBe(false);
});

test("a workload is neither denied, changed nor audited for what its Pods would be", async () => {
  const audit = {
    action: "audit",
    workloads: { registries: [{ exp: "." }], resources: { requests: { cpu: { policy: "Default", value: "1" } } } },
  };
  expect(await judged(enforcing(ownImages, audit), deployment({ containers: [container()] }))).toMatchObject({
    allowed: true,
    patch: [],
    audits: [],
    pods: { allowed: false },
  });
});

test("the Pods of a workload are judged after defaults and mutation, as its controller's requests", async () => {
  const rules = [
    {
      enforce: {
        action: "allow",
        workloads: {
          qosClasses: ["Guaranteed"],
          resources: { limits: { memory: { policy: "Default", value: "1Gi" } } },
        },
      },
    },
    { audience: [{ kind: "User", name: "ada" }], enforce: ownImages },
  ];
  const { pods } = await judged(tenant({ rules }), deployment({ containers: [container({ limits: { cpu: "1" } })] }));
  expect(pods.findings).toEqual([]);
});

test("only the last policy for a name mutates, and Preserve cancels the constraints before it", async () => {
  const remove = policies({ limits: { cpu: { policy: "Remove" } } });
  const preserve = policies({ limits: { cpu: { policy: "Preserve" } } });
  expect(await resourcesAfter(enforcing(remove, preserve), { limits: { cpu: "1" } })).toEqual({ limits: { cpu: "1" } });
  expect(await resourcesAfter(enforcing(preserve, remove), { limits: { cpu: "1" } })).toEqual({});
  expect(
    (await judged(enforcing(remove, preserve), podWith({ containers: [container({ limits: { cpu: "1" } })] }))).allowed,
  ).toBe(true);
});

test("requests are done before limits whatever the rules' order, and amounts are written in canonical form", async () => {
  const rules = enforcing(
    policies({ limits: { cpu: { policy: "Ratio", value: "1.5" }, memory: { policy: "MatchRequest" } } }),
    policies({ requests: { cpu: { policy: "Default", value: "0.333" } } }),
  );
  expect(await resourcesAfter(rules, { requests: { memory: "1.5Gi" }, limits: { memory: "9Gi" } })).toEqual({
    requests: { cpu: "333m", memory: "1.5Gi" },
    limits: { cpu: "499m", memory: "1536Mi" },
  });
});

test("the target pod makes spec.resources only to write to it, and then fills in the containers' aggregate", async () => {
  const sidecar = container({ requests: { cpu: "100m" } }, { restartPolicy: "Always" });
  const pod = podWith({
    containers: [container({ requests: { cpu: "200m" } })],
    initContainers: [sidecar, container({ requests: { cpu: "1" } })],
  });
  const after = async (policy) =>
    (await judged(enforcing(policies({ limits: { memory: policy } }, {}, ["pod"])), pod)).object.spec.resources;
  expect(await after({ policy: "Remove" })).toBeUndefined();
  expect(await after({ policy: "Default", value: "1Gi" })).toEqual({
    limits: { memory: "1Gi" },
    requests: { cpu: "1100m" },
  });
});

test.each([
  ["10.1.2.3", false],
  ["::ffff:10.1.2.3", false],
  ["010.1.2.3", false],
  ["11.1.2.3", true],
  ["a01:203::", true],
])("under a deny rule for 10.0.0.0/8, the external IP %s is allowed: %s", async (address, allowed) => {
  const rules = enforcing({ services: { externalIPs: { cidrs: ["10.0.0.0/8"] } } });
  expect((await judged(rules, service({ externalIPs: [address] }))).allowed).toBe(allowed);
});

test("templates fill any string, and a value that they make invalid denies", async () => {
  const annotation = (key) => `{{ index .namespace.metadata.annotations "${key}" }}`;
  const rules = enforcing({
    action: "allow",
    services: {
      externalIPs: { cidrs: [annotation("range")] },
      externalNames: { hostnames: [{ exp: annotation("name") }] },
    },
  });
  const under = (annotations, spec) =>
    judged(rules, service(spec), {}, [namespace("shop", "shop", {}, { annotations })]);
  const external = (externalName) => ({ type: "ExternalName", externalName });
  const good = { range: "10.0.0.0/8", name: " .*{{ .tenant.kind }} " };
  expect((await under(good, { externalIPs: ["10.0.0.1"] })).allowed).toBe(true);
  expect((await under(good, external(good.name))).allowed).toBe(true);
  expect((await under(good, external(good.name.trim()))).allowed).toBe(false);
  expect((await under({ ...good, name: "" }, external("any"))).denials).toEqual([
    expect.stringContaining("hostnames[0].exp"),
  ]);
  expect((await under({ ...good, range: "all" }, {})).denials).toEqual([expect.stringContaining("cidrs[0]")]);
  expect((await under({ range: "::1" }, {})).denials).toEqual([expect.stringContaining('the namespace has no "name"')]);
});

test("a missing key denies even where the audience would drop the rule, but not where the selector does", async () => {
  const enforce = { workloads: { schedulers: [{ exact: ["{{ .namespace.metadata.labels.constructor }}"] }] } };
  const allowed = async (rule) => (await judged(tenant({ rules: [{ ...rule, enforce }] }), podWith())).allowed;
  expect(await allowed({ audience: [{ kind: "User", name: "nobody" }] })).toBe(false);
  expect(await allowed({ namespaceSelector: { matchLabels: { env: "prod" } } })).toBe(true);
});

test.each([
  ["TenantOwner", root, false],
  ["CapsuleUser", root, true],
  ["Controller", { username: "system:serviceaccount:pratique-system:pratique" }, false],
  ["Administrator", stranger, true],
])("a deny rule for %s lets %j pass: %s", async (name, userInfo, allowed) => {
  const rules = [{ audience: [{ kind: "Custom", name }], enforce: { services: { types: ["ClusterIP"] } } }];
  expect((await judged(tenant({ rules }), service({}), { userInfo })).allowed).toBe(allowed);
});

test("a required key is required whatever later rules say, and odd keys are keys", async () => {
  const entry = (labels) => [{ kinds: ["ConfigMap"], labels }];
  const rules = enforcing(
    { action: "allow", metadata: entry({ constructor: { required: true } }) },
    { metadata: entry({ constructor: {} }) },
  );
  expect((await judged(rules, object("v1", "ConfigMap"))).denials).toEqual([
    expect.stringContaining('the label "constructor" is required'),
  ]);
  expect((await judged(rules, object("v1", "ConfigMap", {}, { labels: { constructor: "" } }))).allowed).toBe(true);
});

test("a changed Tenant holds from the next request on, and an invalid one in the view fails closed", async () => {
  const { judge, cluster } = await admission([], [tenant()]);
  expect((await judge(podWith())).allowed).toBe(true);
  cluster.put(enforcing(ownImages));
  expect((await judge(podWith())).allowed).toBe(false);
  cluster.put(enforcing({ action: "never" }));
  expect((await judge(service({}))).denials).toEqual([
    expect.stringContaining("(spec.rules[0].enforce.action); the Tenant is invalid"),
  ]);
});

const VERSIONS = ["networking.k8s.io/v1", "networking.k8s.io/v1beta1", "extensions/v1beta1"];

test.each(VERSIONS.flatMap((one) => VERSIONS.map((other) => [one, other])))(
  "an Ingress of %s collides with one of %s",
  async (one, other) => {
    const { judge } = await admission(tenant({ ingressOptions: { hostnameCollisionScope: "Namespace" } }), [
      ingress("a.example", ["/"], { name: "first" }, other),
    ]);
    expect((await judge(ingress("a.example", ["/b", "/"], {}, one))).denials).toEqual([
      expect.stringContaining(
        'spec.rules[0].http.paths[1]: the host "a.example" with the path "/" collides with the Ingress shop/first',
      ),
    ]);
    expect((await judge(ingress("a.example", ["/"], { name: "first" }, one))).allowed).toBe(true);
  },
);

test("only an administrator learns which Ingress of another Tenant is in the way", async () => {
  const objects = [
    namespace("lab", "lab"),
    ingress("a.example", ["/"], { namespace: "lab" }),
    namespace("lost", "gone"),
    ingress("b.example", ["/"], { namespace: "lost" }),
  ];
  const { judge } = await admission(
    [tenant({ ingressOptions: { hostnameCollisionScope: "Cluster" } }), tenant({}, "lab")],
    objects,
  );
  expect((await judge(ingress("a.example"))).denials).toEqual([
    expect.stringContaining("an Ingress of another Tenant"),
  ]);
  expect((await judge(ingress("a.example"), { userInfo: root })).denials).toEqual([expect.stringContaining("lab/web")]);
  expect((await judge(ingress("b.example"))).allowed).toBe(true);
});

test("the default class replaces the cluster's in the annotation, if only that named it", async () => {
  const annotations = { "ingressclass.kubernetes.io/is-default-class": "true" };
  const ingressClass = object(
    "networking.k8s.io/v1",
    "IngressClass",
    {},
    { name: "public", namespace: undefined, annotations },
  );
  const given = ingress("a.example", [], { annotations: { "kubernetes.io/ingress.class": "public" } });
  const { patch, allowed } = await judged(
    tenant({ ingressOptions: { allowedClasses: { default: "own" } } }),
    given,
    {},
    [ingressClass],
  );
  expect([allowed, patch]).toEqual([
    true,
    [{ op: "replace", path: "/metadata/annotations/kubernetes.io~1ingress.class", value: "own" }],
  ]);
});

test("a trailing dot does not get an external name past a rule", async () => {
  const verdict = async (matcher, externalName) => {
    const denying = enforcing({ services: { externalNames: { hostnames: [matcher] } } });
    return (await judged(denying, service({ type: "ExternalName", externalName }))).allowed;
  };
  expect(await verdict({ exact: ["vault.example"] }, "vault.example.")).toBe(false);
  expect(await verdict({ exp: "\\.internal$" }, "db.internal.")).toBe(false);
  expect(await verdict({ exact: ["db.example"], negate: true }, "db.example.")).toBe(true);
});
