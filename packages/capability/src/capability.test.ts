import { MemoryCluster } from "@pratique/core";
import { Engine, Rehearsal } from "@pratique/engine";
import { describe, expect, test } from "vitest";
import {
  createRequest,
  deleteRequest,
  execRequest,
  pod,
  recordingLogger,
  secret,
  updateRequest,
} from "../../core/src/requests.fixture.js";
import { a, Capability, Log, RegisterKind } from "./index.js";

async function judge(
  declare,
  request = createRequest(pod()),
  { settings, log, statusAnnotations = false, served = [], ...options } = {},
) {
  const capability = new Capability({ name: "caps", ...options });
  declare(capability.When);
  const cluster = new MemoryCluster();
  cluster.define(served);
  const engine = new Engine({ cluster, log, statusAnnotations });
  await engine.load(capability.toPlugins(settings));
  return new Rehearsal({ engine, cluster }).review(request);
}

const binds = async (chain, request, options) =>
  !(await judge((When) => chain(When).Validate(({ Deny }) => Deny()), request, options)).allowed;
const mutated = async (action, request) =>
  (await judge((When) => When(a.Pod).IsCreatedOrUpdated().Mutate(action), request)).object;

const create = createRequest(pod({ labels: { tier: "web" }, annotations: { note: "" } }));
const update = updateRequest(pod(), pod());
const widget = createRequest({ ...pod(), apiVersion: "x.io/v1", kind: "Policy" });
const named = (kind) => createRequest({ apiVersion: "v1", kind, metadata: { name: "shop" } });
const scale = updateRequest(...[1, 2].map(() => ({ ...pod(), apiVersion: "autoscaling/v1", kind: "Scale" })), {
  resource: { group: "apps", version: "v1", resource: "deployments" },
  subResource: "scale",
});

describe("a chain binds", () => {
  const onCreate = (When) => When(a.Pod).IsCreated();

  test.each([
    ["IsCreated", [true, false, false, false]],
    ["IsUpdated", [false, true, false, false]],
    ["IsCreatedOrUpdated", [true, true, false, false]],
    ["IsDeleted", [false, false, true, false]],
    ["IsConnected", [false, false, false, true]],
  ])("%s", async (event, wanted) => {
    const requests = [create, update, deleteRequest(pod()), execRequest()];
    expect(await Promise.all(requests.map((request) => binds((When) => When(a.Pod)[event](), request)))).toEqual(
      wanted,
    );
  });

  test.each([
    [(When) => onCreate(When).InNamespace("a").InNamespace("b", "shop"), create, true],
    [(When) => onCreate(When).InNamespace("a"), create, false],
    [(When) => onCreate(When).InNamespace(), create, true],
    [(When) => onCreate(When).InNamespaceRegex(/^x/, /^SH/i), create, true],
    [(When) => onCreate(When).WithName("db"), create, false],
    [(When) => onCreate(When).WithNameRegex(/^W/), create, false],
    [(When) => onCreate(When).WithLabel("tier", "db").WithLabel("tier", "web").WithAnnotation("note"), create, true],
    [(When) => onCreate(When).WithLabel("tier").WithLabel("team"), create, false],
    [(When) => When(a.Pod).IsUpdated().WithLabel("tier"), updateRequest(create.object, pod()), true],
    [
      (When) => When(a.Pod).IsUpdated().WithDeletionTimestamp(),
      updateRequest(pod(), pod({ deletionTimestamp: "t" })),
      true,
    ],
    [(When) => When(a.Pod).IsDeleted().WithDeletionTimestamp(), deleteRequest(pod({ deletionTimestamp: "t" })), false],
    [(When) => When(a.Namespace).IsCreated().InNamespace("shop"), named("Namespace"), true],
    [(When) => When(a.Endpoint).IsCreated(), named("Endpoints"), true],
    [(When) => When(a.Event).IsCreated(), named("Event"), true],
    [(When) => When(a.CoreEvent).IsCreated(), named("Event"), true],
    [
      (When) => When(a.CoreEvent).IsCreated(),
      createRequest({ ...pod(), apiVersion: "events.k8s.io/v1", kind: "Event" }),
      true,
    ],
    [(When) => When(a.GenericKind, { group: "x.io", version: "", kind: "Policy" }).IsCreated(), widget, true],
    [(When) => When(a.GenericKind, { group: "x.io", version: "v2", kind: "Policy" }).IsCreated(), widget, true],
    [(When) => When(a.GenericKind, { group: "y.io", version: "v2", kind: "Policy" }).IsCreated(), widget, false],
    [(When) => When(a.Pod).IsUpdated(), { ...update, subResource: "resize" }, true],
    [(When) => When(a.Pod).IsUpdated(), { ...update, subResource: "ephemeralcontainers" }, true],
    [(When) => When(a.Pod).IsUpdated(), { ...update, subResource: "status" }, false],
    [(When) => When(a.Pod).IsUpdated().OnSubresource("status"), { ...update, subResource: "status" }, true],
    [(When) => When(a.Deployment).IsUpdated(), scale, false],
    [(When) => When(a.Deployment).IsUpdated().OnSubresource("scale"), scale, true],
    [(When) => When(a.StatefulSet).IsUpdated().OnSubresource("scale"), scale, false],
    [(When) => When(a.Scale).IsUpdated(), scale, true],
    [(When) => When(a.PodExecOptions).IsConnected(), execRequest(), true],
    [(When) => When(a.Pod).IsConnected().OnSubresource("attach"), execRequest(), false],
  ])("%s (case %#)", async (chain, request, wanted) => {
    expect(await binds(chain, request)).toBe(wanted);
  });

  test("only within its capability's namespaces, and warns of one that reaches beyond them", async () => {
    const options = { namespaces: ["shop"], log: recordingLogger() };
    const anything = (When) => When(a.GenericKind, { kind: "" }).IsCreated();
    const requests = [create, named("Namespace"), named("Node"), createRequest(pod({ namespace: "lab" }))];
    expect(await Promise.all(requests.map((request) => binds(anything, request, options)))).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect(await binds((When) => anything(When).InNamespace("shop", "lab"), create, options)).toBe(false);
    expect(options.log.lines).toMatchObject([{ level: "warn", policy: "caps/validate-1" }]);
  });

  test("a registered kind, whatever its plural, and registers a class once", async () => {
    class Policy extends a.GenericKind {}
    const register = () => RegisterKind(Policy, { group: "x.io", version: "v1", kind: "Policy" });
    register();
    expect(await binds((When) => When(Policy).IsCreated(), widget)).toBe(true);
    expect(register).toThrow("Policy is registered already");
  });

  test.each([
    { kind: "Octopus", resource: "octopodes", isServed: true, subResource: "scale", want: true },
    { kind: "Octopus", resource: "octopodes", isServed: false, subResource: "status", want: true },
    { kind: "Proxy", resource: "proxies", isServed: false, subResource: "scale", want: true },
    { kind: "Proxy", resource: "proxys", isServed: false, subResource: "scale", want: true },
    { kind: "Squid", resource: "octopodes", isServed: true, subResource: "scale", want: false },
  ])("$resource/$subResource to $kind, with no plural given: $want", async ({ kind, resource, ...row }) => {
    const { isServed, subResource, want } = row;
    const place = { group: "x.io", version: "v1" };
    const served = [{ ...place, resource, kind: "Octopus", namespaced: true, subresources: ["scale"] }];
    const sent = subResource === "scale" ? scale.kind : { ...place, kind };
    const request = { ...scale, kind: sent, resource: { ...place, resource }, subResource };
    const chain = (When) =>
      When(a.GenericKind, { ...place, kind })
        .IsUpdated()
        .OnSubresource(subResource);
    expect(await binds(chain, request, { served: isServed ? served : [] })).toBe(want);
  });

  test.each([
    [(When) => When(a.GenericKind), "GenericKind stands for no kind"],
    [(When) => onCreate(When).InNamespace(["a"]), 'InNamespace takes strings, but got ["a"]'],
    [(When) => onCreate(When).WithLabel("a", true), "WithLabel takes strings, but got true"],
    [(When) => onCreate(When).WithLabel("a=b"), "takes the key and the value as separate arguments"],
    [(When) => When(a.Pod).IsUpdated().OnSubresource("scale"), 'Pod has no subresource "scale"'],
    [(When) => When(a.Pod).IsDeleted().OnSubresource("eviction"), "eviction is only reached by CREATE"],
    [(When) => When(a.Scale).IsUpdated().WithLabel("a"), "a request for scale lacks the object's labels"],
  ])("nothing in silence: %s", async (chain, message) => {
    await expect(binds(chain, create)).rejects.toThrow(message);
  });
});

describe("Mutate", () => {
  test("sets and removes labels and annotations, empty and odd ones too", async () => {
    const { metadata } = await mutated((request) => {
      request.SetLabel("constructor", "1").SetAnnotation("__proto__", "2").RemoveAnnotation("note").RemoveLabel("tier");
      request.SetLabel("has", [request.HasLabel("toString"), request.HasAnnotation("__proto__")].join("-"));
    }, create);
    expect(JSON.stringify([metadata.labels, metadata.annotations])).toBe(
      '[{"constructor":"1","has":"false-true"},{"__proto__":"2"}]',
    );
  });

  test("Merge goes deep, replaces lists, and does not share its argument", async () => {
    const partial = { metadata: { labels: { a: "1" } }, spec: { containers: [{ name: "only" }] } };
    const object = await mutated((request) => {
      request.Merge(partial);
      request.Raw.spec.containers[0].image = "set";
    }, create);
    expect(object).toMatchObject({
      metadata: { labels: { tier: "web", a: "1" } },
      spec: { containers: [{ name: "only", image: "set" }] },
    });
    expect(partial.spec.containers).toEqual([{ name: "only" }]);
  });

  test("Raw can be assigned, and edits to Request and OldResource go nowhere", async () => {
    const { patch } = await judge(
      (When) => {
        When(a.Pod)
          .IsUpdated()
          .Mutate((request) => {
            request.Request.object.spec.dry = request.OldResource.spec.dry = "edited";
            request.Raw = {
              ...request.Raw,
              dry: [request.IsDryRun, request.PermitSideEffects],
            };
          });
      },
      updateRequest(pod(), pod(), { dryRun: true }),
    );
    expect(patch).toEqual([{ op: "add", path: "/dry", value: [true, false] }]);
  });

  test("a spread of Request has its objects", async () => {
    let seen;
    await mutated(({ Request }) => (seen = { ...Request }), create);
    expect(seen).toEqual(create);
  });

  test("a later filter sees an earlier action's edit", async () => {
    const { object } = await judge((When) => {
      When(a.Pod)
        .IsCreated()
        .Mutate(async ({ SetLabel }) => SetLabel("first", "1"));
      When(a.Pod)
        .IsCreated()
        .WithLabel("first")
        .Mutate(({ SetLabel }) => SetLabel("second", "2"));
    });
    expect(object.metadata.labels).toEqual({ first: "1", second: "2" });
  });

  test("the error policy covers a Mutate and never a Validate; the status has a valid key", async () => {
    const declare = (When) =>
      When(a.Pod)
        .IsCreated()
        .Mutate(({ SetLabel }) => SetLabel("n", 1))
        .Validate(() => JSON.parse("{"));
    const { findings, object } = await judge(declare, create, {
      name: "My Caps!",
      settings: { onError: "ignore" },
      statusAnnotations: true,
    });
    expect(findings).toMatchObject([
      {
        policy: "My Caps!/mutate-1",
        action: "warn",
        message: "Action failed: metadata.labels[n] must be a string, not number",
      },
      { policy: "My Caps!/validate-1", action: "deny", message: expect.stringContaining("JSON") },
    ]);
    expect(object.metadata.annotations["status.pratique.dev/my-caps"]).toBe("warning");
  });
});

describe("Validate", () => {
  test.each([
    [({ Approve }) => Approve(), []],
    [async ({ Approve }) => Approve(["careful"]), [{ action: "warn", message: "careful" }]],
    [
      ({ Deny }) => Deny("no", 409, ["also"]),
      [
        { action: "deny", message: "no", code: 409 },
        { action: "warn", message: "also" },
      ],
    ],
    [({ Deny }) => Deny(), [{ action: "deny", message: "denied by this action, which gave no reason" }]],
    [
      () => true,
      [{ action: "deny", message: "Action failed: a Validate action must return request.Approve() or request.Deny()" }],
    ],
  ])("%s", async (action, wanted) => {
    const { findings } = await judge((When) => When(a.Pod).IsCreated().Alias("rule").Validate(action));
    expect(findings).toEqual(wanted.map((finding) => ({ ...finding, policy: "caps/rule", id: "caps/validate/rule" })));
  });

  test("gets the old object as Raw on DELETE", async () => {
    const declare = (When) =>
      When(a.Pod)
        .IsDeleted()
        .Validate(({ Raw, Deny }) => Deny(Raw.metadata.name));
    expect((await judge(declare, deleteRequest(pod()))).findings[0].message).toBe("web");
  });
});

test("both sorts of action get the old and the new Secret decoded alike, and the request as it was sent", async () => {
  const data = { text: Buffer.from("päss").toString("base64"), binary: "/w==" };
  const seen = [];
  const look = ({ Raw, OldResource, Request }) => (
    seen.push([{ ...Raw.data }, OldResource.data, Request.object.data]),
    { allowed: true }
  );
  await judge(
    (When) => When(a.Secret).IsUpdated().Mutate(look).Validate(look),
    updateRequest(secret(data), secret(data)),
  );
  const decoded = { text: "päss", binary: "/w==" };
  expect(seen).toEqual([
    [decoded, decoded, data],
    [decoded, decoded, data],
  ]);
});

test("an action's logger names it, and Log writes to the host's", async () => {
  const log = recordingLogger();
  const action = (_, logger) => [logger.info("own"), Log.child({ part: 1 }).warn({ n: 2 }, "shared")];
  await judge((When) => When(a.Pod).IsCreated().Alias("chatty").Mutate(action), create, { log });
  expect(log.lines).toEqual([
    { level: "info", policy: "caps/chatty", alias: "chatty", msg: "own" },
    { level: "warn", part: 1, n: 2, msg: "shared" },
  ]);
});

test("an action's id stays as it is when another is declared before it", () => {
  const idsOf = (declareFirst) => {
    const capability = new Capability({ name: "c" });
    const pods = capability.When(a.Pod).IsCreated();
    declareFirst(pods);
    pods.InNamespaceRegex(/^a/).Validate(({ Approve }) => Approve());
    pods.Alias("named").Validate(({ Approve }) => Approve());
    return capability.toPlugins()[0].validators.map(({ id }) => id);
  };
  const alone = idsOf(() => undefined);
  expect(alone).toEqual([expect.stringMatching(/^c\/validate\/Pod-\w{8}$/), "c/validate/named"]);
  const [added, ...others] = idsOf((pods) => pods.InNamespaceRegex(/^b/).Validate(({ Approve }) => Approve()));
  expect(others).toEqual(alone);
  expect(alone).not.toContain(added);
});

test("an action that is added after the capability was loaded is named in the log, once", async () => {
  const capability = new Capability({ name: "caps" });
  const add = (alias) =>
    capability
      .When(a.Pod)
      .IsCreated()
      .Alias(alias)
      .Validate(({ Deny }) => Deny());
  add("in-time");
  const [plugins, log] = [capability.toPlugins(), recordingLogger()];
  add("before-start");
  await new Engine({ log }).load(plugins);
  add("after-start");
  expect(log.lines.map(({ level, policy }) => `${level} ${policy}`)).toEqual([
    "error caps/before-start",
    "error caps/after-start",
  ]);
});
