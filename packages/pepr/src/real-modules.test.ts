// What modules in the wild do, beyond the documented API.
import { join } from "node:path";
import { createHost } from "@pratique/core";
import { link, loadPolicies } from "@pratique/loader";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../loader/src/folder.fixture.js";
import { createChecker, packPolicies } from "../../offline/src/index.js";
import { authoringModules, installationOf } from "./loading.js";
import { resourceNameOf } from "./rights/inferred-rights.js";

const HEAD = `import { a, Capability, K8s, PeprModule, sdk } from "pepr";
const c = new Capability({ name: "c" });
const denyWith = (why, Class = a.ConfigMap) => c.When(Class).IsCreated().Validate((r) => r.Deny(why(r)));\n`;
const declare = (settings) => `new PeprModule({ pepr: ${JSON.stringify({ uuid: "m", ...settings })} }, [c]);`;
const object = (kind, name, more) => ({ apiVersion: "v1", kind, metadata: { name, namespace: "default" }, ...more });

function optionsFor(code, files = {}) {
  const folder = folderWith({ "p.ts": code, ...files });
  const notices = [];
  return {
    folder,
    notices,
    policies: [join(folder, "p.ts")],
    provide: authoringModules,
    notice: (text) => notices.push(text),
  };
}

async function denials(options, inputs, existing = []) {
  const documentOf = (one) => ({ source: "input", object: one });
  const checker = await createChecker({ ...options, builtIn: false, documents: existing.map(documentOf) });
  onTestFinished(() => checker.stop());
  const outcomes = await checker.checkAll(inputs.map(documentOf), (_, check) => check());
  return outcomes.flatMap(({ findings }) => findings.map(({ message }) => message));
}

const pack = async (options) => {
  const names = Object.keys(await authoringModules(createHost()));
  return packPolicies(options, (entry) => link(entry, names));
};

describe("PEPR_WATCH_MODE", () => {
  const READER = `${HEAD}globalThis.modes = [process.env.PEPR_WATCH_MODE, process.env.PEPR_MODE];
    c.When(a.Pod).IsCreated().Watch(() => {}); ${declare()}`;
  const loadIn = (host) =>
    loadPolicies(optionsFor(READER).policies, { provide: () => authoringModules(createHost(host)) });

  test.each([
    [{ isBuild: true }, [undefined, "build"]],
    [{}, ["false", undefined]],
    [{ neverAdmits: true, connection: {} }, ["true", undefined]],
    [{ neverLeads: true, connection: {} }, ["false", undefined]],
  ])("is as Pepr sets it, for %j", async (host, modes) => {
    await loadIn(host);
    expect(globalThis.modes).toEqual(modes);
  });

  test("cannot be right in a thread that does both, but for Pepr's own mode for that", async () => {
    await expect(loadIn({ connection: {} })).rejects.toThrow(
      "reads PEPR_WATCH_MODE, so its actions and its watches cannot",
    );
    vi.stubEnv("PEPR_MODE", "dev");
    onTestFinished(() => vi.unstubAllEnvs());
    await loadIn({ connection: {} });
    expect(globalThis.modes[1]).toBe("dev");
  });
});

describe("a kind is known", () => {
  const WIDGET = `import { GenericKind, RegisterKind } from "kubernetes-fluent-client";
    export class Widget extends GenericKind {}
    RegisterKind(Widget, { group: "x.test", version: "v1", kind: "Widget" });`;
  const INSTALLED = {
    "node_modules/kubernetes-fluent-client/package.json": '{ "type": "module", "main": "index.js" }',
    "node_modules/kubernetes-fluent-client/index.js":
      "export class GenericKind {}; export const RegisterKind = () => {};",
    "node_modules/widgets/package.json":
      '{ "type": "module", "main": "index.js", "dependencies": { "kubernetes-fluent-client": "3" } }',
    "node_modules/widgets/index.js": WIDGET,
  };
  test.each([
    ["that kubernetes-fluent-client registers", WIDGET],
    ["that a library registers with its own copy of that", 'import { Widget } from "widgets";'],
    ["by the name of client-node's model", "const Widget = class V1Secret {};", "Secret"],
  ])("%s, also in a bundle", async (_, code, kind = "Widget") => {
    const options = optionsFor(`${HEAD}${code}\ndenyWith(() => "no", Widget); ${declare()}`, INSTALLED);
    expect((await pack(options)).plugins[0].validators[0].match.kindRule.kind).toBe(kind);
  });
});

describe("a module that reads the cluster as it loads", () => {
  const READER = (use) => `${HEAD}const settings = await K8s(a.ConfigMap).InNamespace("default").Get("settings");
    const value = ${use}; denyWith(() => value); ${declare()}`;

  test("builds with no cluster, and gets the right to that object", async () => {
    const options = optionsFor(READER("settings.data.limit"));
    const { needs } = await pack(options);
    expect(needs).toContainEqual(
      expect.objectContaining({ verbs: ["get"], namespaces: ["default"], resourceNames: ["settings"] }),
    );
    expect(options.notices).toEqual([expect.stringContaining("reads the ConfigMap default/settings as it loads")]);
  });

  test("and cannot do with an empty object builds with the real one", async () => {
    const stored = JSON.stringify(object("ConfigMap", "settings", { data: { all: "{}" } }));
    const options = optionsFor(READER("JSON.parse(settings.data.all)"), { "cluster.json": stored });
    await expect(pack(options)).rejects.toThrow("give it with --cluster");
    expect((await pack({ ...options, cluster: [join(options.folder, "cluster.json")] })).bundle).toBeDefined();
  });

  test("and exits if that fails is an error that names the object", async () => {
    const code = `${HEAD}K8s(a.ConfigMap).InNamespace("default").Get("settings").then(() => { ${declare()} }, () => process.exit(1));`;
    await expect(denials(optionsFor(code), [])).rejects.toThrow(
      /p\.ts:4: called process\.exit\(1\).*ConfigMap default\/settings/s,
    );
  });

  test("hears offline of the objects that exist, of a kind with no CRD too, and of those that are admitted", async () => {
    const code = `${HEAD}const [seen, uids] = [[], new Set()];
      const kindOverride = { group: "x.test", version: "v1", kind: "Waiver" };
      for (const calls of [K8s(a.GenericKind, { kindOverride }), K8s(a.Secret).InNamespace("default").WithLabel("on")])
        await calls.Watch((one, phase) => seen.push(phase + " " + one.metadata.name) && uids.add(one.metadata.uid)).start();
      denyWith(() => seen.join() + "; uids: " + uids.size); ${declare()}`;
    const secret = (name, labels, namespace = "default") =>
      object("Secret", name, { metadata: { name, namespace, labels } });
    const existing = [object("Waiver", "w", { apiVersion: "x.test/v1" }), secret("old", { on: "" })];
    const inputs = [
      secret("new", { on: "" }),
      secret("off"),
      secret("far", { on: "" }, "far"),
      secret("old", { on: "2" }),
      object("ConfigMap", "x"),
    ];
    const options = optionsFor(code);
    expect(await denials(options, inputs, existing)).toEqual(["ADDED w,ADDED old,ADDED new,MODIFIED old; uids: 3"]);
    expect(options.notices.join()).not.toContain("would be refused");
  });
});

test.each([
  [{ "pepr.dev": "" }, []],
  [{ mesh: "on" }, [expect.stringContaining("if you install the chart")]],
])("build tells whether the chart lacks the namespace's labels %j", async (namespace, notices) => {
  const { plugins } = await pack(
    optionsFor(`${HEAD}denyWith(() => "no"); ${declare({ customLabels: { namespace } })}`),
  );
  expect(installationOf(plugins, { image: "i" }).notices).toEqual(notices);
});

describe("the rights of a module", () => {
  async function load(code, settings) {
    const { policies } = optionsFor(`${HEAD}${code}\n${declare(settings)}`);
    const { plugins } = await loadPolicies(policies, { provide: () => authoringModules(createHost()) });
    const rights = plugins
      .at(-1)
      .needs.flatMap((need) =>
        need.verbs.map((verb) =>
          [verb, resourceNameOf(need), need.namespaces, need.resourceNames].flat().filter(Boolean).join(" "),
        ),
      );
    return { rights: rights.sort().join(", "), notices: installationOf(plugins, { image: "i" }).notices };
  }

  test.each([
    ["K8s(a.Pod).InNamespace(x).WithLabel('a').Get()", "list pods"],
    ["K8s(a.Pod, { name: x }).Get()", "get pods"],
    ["K8s(a.Secret).Apply({ metadata: { name: 'n', namespace: 's' } })", "create secrets s n, patch secrets s n"],
    ["K8s(a.Secret).Create({ metadata: { name: 'n', namespace: 's' } })", "create secrets s"],
    ["K8s(a.Node).InNamespace('s').Get(x)", "get nodes"],
    ["K8s(a.Deployment).Scale(1, x), K8s(a.Pod).Evict(x)", "create pods/eviction, patch deployments.apps/scale"],
    ["K8s(a.Pod).InNamespace('s').Get('n'), K8s(a.Pod).Get(x)", "get pods"],
    ["K8s(a.Namespace).Create(x), K8s(a.Pod).InNamespace('s').Get()", "create namespaces, list pods"],
    [
      "K8s(a.Namespace).Apply({ metadata: { name: 'n' } }), K8s(a.Pod).InNamespace('n').Get(), K8s(a.Secret).InNamespace('s').Get()",
      "create namespaces n, list pods, list secrets s, patch namespaces n",
    ],
    ["sdk.writeEvent(x)", "create events"],
    ["{ const query = K8s(a.Pod); query.WithLabel(x); return query.Get(); }", "list pods"],
    ["{ const drop = (Kind) => K8s(Kind).Delete(x); drop(a.Job); x(a.Node); }", "delete jobs.batch"],
    ["{ for (const Kind of [a.Job, a.Pod]) K8s(Kind).Delete(x); x(a.Node); }", "delete jobs.batch, delete pods"],
    ["K8s(x ? a.Job : a.Pod).Delete(x), x(a.Node)", "delete jobs.batch, delete pods"],
    ["K8s(x.Kind).Delete(x), x(a.Namespace, a.CustomResourceDefinition)", "delete configmaps"],
    ["K8s(a.Namespace).Delete(x)", "delete namespaces"],
  ])("follow from %s", async (call, rights) => {
    expect((await load(`export const f = (x) => ${call.startsWith("{") ? call : `(${call})`};`)).rights).toBe(rights);
  });

  test("are not narrowed by a constant that a parameter hides", async () => {
    expect((await load("const name = 'n'; export const f = (name) => K8s(a.Pod).Get(name);")).rights).toBe("get pods");
  });

  test("for a call that is finished elsewhere are a guess, with a notice", async () => {
    const { notices } = await load("export const f = (x) => [x(K8s(a.Secret)), x.Delete(1)];");
    expect(notices[1]).toContain("p.ts:4;");
  });

  test("for a kind that cannot be told are those of the kinds in use, with a notice", async () => {
    const { rights, notices } = await load("export const f = (x) => K8s([a.Pod, a.Job][x]).Get();");
    expect([rights, notices[1]]).toEqual([
      "list configmaps, list jobs.batch, list pods",
      expect.stringContaining("p.ts:4;"),
    ]);
  });

  test.each([
    [
      { rbac: [{ apiGroups: [""], resources: ["pods"], resourceNames: ["n"], verbs: ["get"] }] },
      /^delete pods, get pods n$/,
    ],
    [{ rbacMode: "scoped" }, /^$/],
    [{ rbacMode: "admin" }, /^create \*\.\*, .* watch \*\.\*$/],
  ])("keep to %j", async (settings, rights) => {
    expect((await load("export const f = (x) => [K8s(a.Pod).Get(x), K8s(a.Pod).Delete(x)];", settings)).rights).toMatch(
      rights,
    );
  });
});

test.each([
  [
    ".InNamespace('shpo').Watch(() => {})",
    {},
    "d/watch-1 can never run: InNamespace names a namespace that its capability lacks",
  ],
  [
    ".InNamespaceRegex(/^bank/).Mutate(() => {})",
    {},
    "d/mutate-1 can never run: InNamespaceRegex(/^bank/) matches none of shop",
  ],
  [
    ".Reconcile(() => {})",
    { watch: { alwaysIgnore: { namespaces: ["shop"] } } },
    "it is only for shop, which the module's settings ignore",
  ],
])("build refuses %s", async (chain, settings, message) => {
  const code = `${HEAD}const d = new Capability({ name: "d", namespaces: ["shop"] }); d.When(a.Pod).IsCreated()${chain};`;
  await expect(pack(optionsFor(code + declare(settings).replace("[c]", "[c, d]")))).rejects.toThrow(message);
});
