import { expect, test, vi } from "vitest";
import { call, createRequest, pod, recordingLogger } from "../../core/src/requests.fixture.js";
import { Engine } from "./index.js";

const denying = (name, rest = {}) => ({
  name,
  validators: [{ name, match: {}, validate: () => [{ action: "deny", message: "no" }] }],
  ...rest,
});
const deniers = (engine, object = pod()) =>
  engine.validate(createRequest(object), call).findings.map(({ policy }) => policy);

test("denies until a set has loaded and its plugins have started", async () => {
  const engine = new Engine();
  let finishStart;
  const loading = engine.load([denying("a", { start: () => new Promise((resolve) => (finishStart = resolve)) })]);
  await vi.waitUntil(() => finishStart);
  expect([engine.isReady, deniers(engine)]).toEqual([false, ["pratique"]]);
  finishStart();
  await loading;
  expect([engine.isReady, deniers(engine)]).toEqual([true, ["a"]]);
});

test("a swap starts the new plugins, stops the old ones and leaves the rest running", async () => {
  const events = [];
  const tracked = (name) =>
    denying(name, {
      start({ signal }) {
        events.push(`start ${name}`);
        signal.addEventListener("abort", () => events.push(`abort ${name}`));
      },
      stopped: () => void events.push(`stopped ${name}`),
    });
  const [a, b, c] = ["a", "b", "c"].map(tracked);
  const engine = new Engine();
  await Promise.all([engine.load([a, b]), engine.load([b, c])]);
  expect(deniers(engine)).toEqual(["b", "c"]);
  expect(events.splice(0)).toEqual(["start a", "start b", "start c", "abort a", "stopped a"]);
  await engine.stop();
  expect(events.sort()).toEqual(["abort b", "abort c", "stopped b", "stopped c"]);
});

test("a refresh waits its turn, and so brings back no set that has been replaced", async () => {
  const turns = [];
  const aroundLoad = (plugins, load) => (turns.push(plugins[0].name), load());
  const engine = new Engine({ aroundLoad });
  await engine.load([denying("a")]);
  const loading = engine.load([denying("b")]);
  engine.refresh();
  await loading;
  await vi.waitUntil(() => turns.length === 3);
  expect([turns, deniers(engine)]).toEqual([["a", "b", "b"], ["b"]]);
});

const rule = { apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["create"] };
const matching = (match) => ({ name: "b", validators: [{ name: "b", match, validate: () => [] }] });

test.each([
  [[denying("b"), denying("b")], 'two plugins are named "b"'],
  [[denying("b", { start: () => Promise.reject(new Error("boom")) })], "the plugin b did not start: boom"],
  [[matching(undefined)], "validators[0].match: must be an object"],
  [[matching({ resources: ["pods"] })], "validators[0].match.resources: is not one of resourceRules"],
  [[matching({ resourceRules: [rule] })], "match.resourceRules[0].operations[0]: must be one of CREATE"],
  [[{ name: "b", mutators: [{ name: "b", match: {}, validate: () => [] }] }], "mutators[0].mutate: must be a function"],
])("a set that fails leaves the last good one serving, and says so: %#", async (plugins, message) => {
  const log = recordingLogger();
  const engine = new Engine({ log });
  await engine.load([denying("a")]);
  await expect(engine.load(plugins)).rejects.toThrow(message);
  expect(deniers(engine)).toEqual(["a"]);
  expect(log.lines).toMatchObject([{ level: "error", reason: expect.stringContaining(message) }]);
});

test("an ignored namespace and its objects are never processed, but other cluster-scoped objects are", async () => {
  const engine = new Engine({ ignoredNamespaces: ["shop"] });
  await engine.load([denying("a")]);
  const named = (kind) => ({ apiVersion: "v1", kind, metadata: { name: "shop" } });
  const objects = [pod(), named("Namespace"), named("Node"), pod({ namespace: "lab" })];
  expect(objects.map((object) => deniers(engine, object))).toEqual([[], [], ["a"], ["a"]]);
});
