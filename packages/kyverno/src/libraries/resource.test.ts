import { MemoryCluster } from "@pratique/core";
import { describe, expect, test } from "vitest";
import { compile, configMap, showing, valueOf } from "../policies.fixture.js";

const RBAC = "rbac.authorization.k8s.io";
const OBJECTS = [
  configMap("rules", { a: "own" }),
  configMap("rules", { a: "foreign" }, { namespace: "bank", labels: { tier: "gold" } }),
  { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace: "default" }, spec: { replicas: 3 } },
  { apiVersion: "example.com/v1", kind: "FlowPolicy", metadata: { name: "f", namespace: "default" } },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "Role",
    metadata: { name: "r", namespace: "default" },
    rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }],
  },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    metadata: { name: "r", namespace: "default" },
    roleRef: { kind: "Role", name: "r" },
    subjects: [{ kind: "User", name: "ann" }],
  },
];

/** Answers later, as a real cluster does. */
class SlowCluster extends MemoryCluster {
  reads = 0;
  get = (...args) =>
    args[0].group === RBAC ? super.get(...args) : (this.reads++, Promise.resolve(super.get(...args)));
}

const failing = (text) => ({ error: expect.stringContaining(text) });
const review = (plural, user, namespace) =>
  `resource.Post('authorization.k8s.io/v1', '${plural}', {'spec': {'user': dyn('${user}'), 'resourceAttributes': dyn({'verb': 'get', 'resource': 'pods', 'namespace': '${namespace}'})}}).status.allowed`;

describe.each([MemoryCluster, SlowCluster])("in a $name", (Cluster) => {
  test.each([
    ["resource.Get('v1', 'configmaps', 'bank', 'rules').data.a", "foreign"],
    ["resource.get(resource.toGVR('v1', 'ConfigMap'), 'default', 'rules').data.a", "own"],
    ["resource.Get('apps/v1', 'deployments/scale', 'default', 'web').spec.replicas", 3],
    ["resource.Get('example.com/v1', 'flowpolicies', 'default', 'f').kind", "FlowPolicy"],
    ["resource.List('v1', 'configmaps', '').items.map(c, c.data.a)", ["foreign", "own"]],
    ["resource.list('v1', 'configmaps', '', {'tier': 'gold'}).items.map(c, c.data.a)", ["foreign"]],
    ["resource.List('v1', 'secrets', 'bank').items", []],
    [
      `[${review("subjectaccessreviews", "ann", "default")}, ${review("subjectaccessreviews", "bob", "default")}]`,
      [true, false],
    ],
    ["resource.Get('v1', 'configmaps', 'bank', 'none')", failing('configmaps "none" not found')],
    ["resource.List('example.com/v1', 'gadgets', '')", failing("does not serve gadgets")],
    ["resource.Get('v1', 'pods/proxy', 'bank', 'a')", failing("only the subresources status and scale")],
    ["resource.Post('v1', 'service' + 'accounts/token', 'bank', {})", failing("takes only subjectaccessreviews")],
  ])("%s", async (expression, want) =>
    expect(await valueOf(expression, { cluster: new Cluster(OBJECTS) })).toEqual(want),
  );
});

test.each([
  ["resource.Get('v1', 'configmaps', 'rules').data.a", "own"],
  ["resource.List('v1', 'configmaps').items.map(c, c.data.a)", ["own"]],
  [review("localsubjectaccessreviews", "ann", "default"), true],
  ["resource.Get('v1', 'namespaces', 'bank')", failing("cannot reach namespaces which are cluster-scoped")],
  ["resource.List(resource.ToGVR('v1', 'Node'))", failing("cannot reach nodes")],
  ["resource.Get('v1', 'configmaps', '../../bank/configmaps/rules')", failing("is not the name of an object")],
  ["resource.Get('v1/namespaces/bank', 'configmaps', 'rules')", failing("is not an apiVersion")],
  ["resource.List('v1', '../bank/configmaps')", failing("does not serve")],
  [review("subjectaccessreviews", "ann", "bank"), failing("cluster-scoped")],
  [review("localsubjectaccessreviews", "ann", "bank"), failing("the review's own namespace")],
])("in a twin, %s", async (expression, want) => {
  expect(await valueOf(expression, { cluster: new MemoryCluster(OBJECTS), namespace: "default" })).toEqual(want);
});

test("what may never work is refused at load", async () => {
  await expect(compile([showing("resource.Get('v1', 'configmaps', 'bank', 'rules')", "default")])).rejects.toThrow(
    "takes no namespace",
  );
  await expect(compile([showing("resource.Post('v1', 'pods', 'a', {})")])).rejects.toThrow(
    "resource.Post is not supported",
  );
});

test("a read is made once, its failure is a CEL error, and the waits are bounded", async () => {
  const cluster = new SlowCluster(OBJECTS);
  expect(await valueOf("[1, 2].map(i, resource.Get('v1', 'configmaps', 'bank', 'rules').data.a)", { cluster })).toEqual(
    ["foreign", "foreign"],
  );
  expect(cluster.reads).toBe(1);

  const endless = "resource.Get('v1', 'configmaps', 'bank', random()).data";
  await expect(valueOf(endless, { cluster })).resolves.toEqual(failing("at most 250 lookups"));

  cluster.list = () => Promise.reject(new Error("forbidden"));
  expect(await valueOf("resource.List('v1', 'pods', 'a')", { cluster })).toEqual(failing("forbidden"));
});

test.each([
  [
    "resource.Get('v1', 'secrets', 'bank', 'key')",
    undefined,
    { resource: "secrets", verbs: ["get"], namespaces: ["bank"], resourceNames: ["key"] },
  ],
  ["resource.List('a.io/v1', 'things', request.namespace)", undefined, { resource: "things", verbs: ["list"] }],
  ["resource.List('v1', 'services', '')", undefined, { resource: "services", cached: true }],
  ["resource.Get(resource.ToGVR('v1', 'Node'), '', request.name)", undefined, { verbs: ["get"] }],
  ["resource.List('v1', 'secrets')", "shop", { resource: "secrets", verbs: ["list"], namespaces: ["shop"] }],
])("%s needs no more than it reads", async (expression, namespace, want) => {
  const { plugins } = await compile([showing(expression, namespace)]);
  expect(plugins[0].needs).toEqual([{ kind: expect.anything(), ...want }]);
});

test.each(["request.name", "'*'"])("no right is granted for the plural %s", async (plural) => {
  const { plugins, notices } = await compile([showing(`resource.List('v1', ${plural}, '')`)]);
  expect({ needs: plugins[0].needs, notices }).toEqual({
    needs: [],
    notices: [expect.stringContaining("cannot grant the right")],
  });
});
