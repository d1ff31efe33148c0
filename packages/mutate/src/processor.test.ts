import { cloneJson, freezeJson, parseJson, setOwn, stringifyJson } from "@pratique/core";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  call,
  createRequest,
  deleteRequest,
  execRequest,
  pod,
  recordingLogger,
  secret,
  runnerOptions,
  updateRequest,
} from "../../core/src/requests.fixture.js";
import { createMutate } from "./index.js";

const mutator = (name, mutate, rest = {}) => ({ name, match: {}, mutate, ...rest });
const labeller = (key, rest) => mutator(key, ({ object }) => void ((object.metadata.labels ??= {})[key] = "yes"), rest);
const run = (mutators, request = createRequest(pod()), options = {}) =>
  createMutate(mutators, runnerOptions(options))(freezeJson(request), call);
const failing = (rest) =>
  mutator(
    "broken",
    ({ object }) => {
      object.spec.half = "done";
      throw new Error("boom");
    },
    rest,
  );
const failure = (action) => ({ policy: "broken", id: "broken", action, message: "Action failed: boom" });

afterEach(() => vi.useRealTimers());

test("synchronous mutators give one patch and cost no promise", () => {
  expect(run([labeller("a"), labeller("b")]).patch).toEqual([
    { op: "add", path: "/metadata/labels", value: { a: "yes", b: "yes" } },
  ]);
});

test("no change gives no patch", () => {
  expect(run([mutator("idle", () => undefined)])).toEqual({ findings: [] });
});

test("mutators run in order, those that ask first, and each is selected by the object as it then stands", async () => {
  const slow = mutator("slow", async ({ object }) => void (await null, (object.metadata.labels.slow = "yes")));
  const { object } = await run([
    labeller("early", { match: { filters: { labels: { slow: "yes" } } } }),
    slow,
    labeller("late", { match: { objectSelector: { matchLabels: { slow: "yes" } } } }),
    labeller("first", { first: true }),
  ]);
  expect(Object.keys(object.metadata.labels)).toEqual(["first", "slow", "late"]);
});

test("a mutator that asks to be last has the last word, after reinvocation too", () => {
  const eraser = mutator("eraser", ({ object }) => void delete object.metadata.labels.stray, { last: true });
  expect(run([eraser, labeller("stray"), labeller("kept")]).object.metadata.labels).toEqual({ kept: "yes" });
  const reinvoked = [eraser, labeller("stray", { reinvoke: true }), labeller("kept")];
  expect(run(reinvoked).object.metadata.labels).toEqual({ kept: "yes" });
});

test.each([deleteRequest(pod()), execRequest()])("$operation gets findings and no patch", (request) => {
  const meddler = mutator("meddler", ({ object }) => ((object.extra = 1), [{ action: "warn", message: object.kind }]));
  const message = (request.object ?? request.oldObject).kind;
  expect(run([meddler], request)).toEqual({
    findings: [{ policy: "meddler", id: "meddler", action: "warn", message }],
  });
});

test("a denial ends the run", () => {
  const later = vi.fn();
  const denier = mutator("no", () => [{ action: "deny", message: "no" }]);
  expect(run([labeller("a"), denier, mutator("later", later)]).patch).toBeUndefined();
  expect(later).not.toHaveBeenCalled();
});

test("a mutator that asks is run once more if the object changed", () => {
  const counter = (reinvoke) =>
    mutator("n", ({ object }) => void (object.spec.n = (object.spec.n ?? 0) + 1), { reinvoke });
  expect(run([counter(true), counter(false)]).object.spec.n).toBe(3);
  const idle = vi.fn();
  void run([mutator("idle", idle, { reinvoke: true })]);
  expect(idle).toHaveBeenCalledOnce();
});

describe("when a mutator fails", () => {
  test("by default the request is denied", () => {
    expect(run([labeller("a"), failing()])).toEqual({ findings: [failure("warn"), failure("deny")] });
  });

  test.each([
    ["audit", [failure("warn"), failure("audit")]],
    ["ignore", [failure("warn")]],
  ])("under %s its edits are rolled back and the rest go on", (onError, findings) => {
    const result = run([labeller("a"), failing({ onError }), labeller("b")]);
    expect(result.findings).toEqual(findings);
    expect(result.object).toEqual(pod({ labels: { a: "yes", b: "yes" } }));
  });

  test("its status stays `warning` after a later success", () => {
    const statusAnnotation = "x.example/caps";
    const mutators = [failing({ onError: "ignore", statusAnnotation }), labeller("a", { statusAnnotation })];
    expect(run(mutators).object.metadata.annotations).toEqual({ [statusAnnotation]: "warning" });
    expect(run(mutators.slice(1)).object.metadata.annotations).toEqual({ [statusAnnotation]: "succeeded" });
    expect(run(mutators, undefined, { statusAnnotations: false }).object.metadata.annotations).toBeUndefined();
  });

  test("an overrun is aborted and cut off from the draft, and the next one still has time", async () => {
    vi.useFakeTimers();
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    let signal;
    const late = async ({ object }, _, context) => {
      signal = context.signal;
      await sleep(7000);
      object.spec.late = true;
    };
    const next = async ({ object }) => void (await sleep(1000), (object.spec.next = true));
    const result = run([mutator("late", late, { onError: "ignore" }), mutator("next", next)]);
    await vi.advanceTimersByTimeAsync(9000);
    expect((await result).object).toEqual(pod({}, { next: true }));
    expect((await result).findings[0].message).toBe("Action failed: no answer within 6750 ms");
    expect(signal.aborted).toBe(true);
  });

  test.each([
    [(draft) => void (draft.object = null), "not an object"],
    [() => ({ action: "deny" }), "must return a list of findings"],
    [() => [{ action: "Deny", message: "no" }], "a finding needs"],
    [({ object }) => void (object.spec.self = object), "the mutated object is not JSON"],
    [({ object }) => void (object.spec.priority = Number("high")), "/spec/priority is NaN"],
    [({ object }) => void (object.spec.hostname = "Web".toLowerCase), "/spec/hostname is a function"],
    [() => Promise.reject({ status: 500 }), '{"status":500}'],
  ])("misuse denies: %#", async (mutate, message) => {
    const { findings } = await run([mutator("odd", mutate)]);
    expect(findings.at(-1)).toMatchObject({ action: "deny", message: expect.stringContaining(message) });
  });

  test("the log does not quote a Secret", () => {
    const log = recordingLogger();
    const parse = mutator("parse", ({ object }) => void JSON.parse(object.data.a), { decodeSecrets: true });
    void run([parse], createRequest(secret({ a: btoa("hunter2\n   at hunter2") })), { log });
    expect(log.lines).toMatchObject([{ level: "error", policy: "parse" }]);
    expect(JSON.stringify(log.lines)).not.toContain("hunter2");
  });
});

describe("Secret data", () => {
  const base64 = (content) => Buffer.from(content).toString("base64");
  const binary = base64([0xff, 0xfe, 0, 1]);
  const edit = (change, request) =>
    run([mutator("edit", ({ object }) => void change(object.data), { decodeSecrets: true })], request);

  test("text is decoded, and what is untouched keeps its bytes", () => {
    const data = { text: base64("\ufeffpäss\n"), binary, control: base64("\0"), lookalike: base64(binary), empty: "" };
    let seen;
    expect(edit((given) => (seen = { ...given }), createRequest(secret(data))).patch).toBeUndefined();
    expect(seen).toEqual({ ...data, text: "\ufeffpäss\n", lookalike: binary });
  });

  test("encoding follows the value, not the key", () => {
    const old = base64([0xc0, 0]);
    const change = (data) => Object.assign(data, { copy: data.binary, binary: "text", old, bytes: Buffer.of(0xff) });
    const { object } = edit(change, updateRequest(secret({ old }), secret({ binary })));
    expect(object.data).toEqual({ copy: binary, binary: base64("text"), old, bytes: "/w==" });
  });

  test.each([
    ["the same Secret", createRequest(secret({ binary, text: base64(binary) }))],
    ["the stored Secret", updateRequest(secret({ binary }), secret({ text: base64(binary) }))],
  ])("text that is also the base64 of binary data in %s is refused, unless it is given as bytes", (_, request) => {
    const { findings, patch } = edit((data) => (data.copy = data.text), request);
    expect(patch).toBeUndefined();
    expect(findings.at(-1)).toMatchObject({ action: "deny", message: expect.stringContaining("data[copy] could be") });
    expect(edit((data) => (data.copy = Buffer.from(data.text)), request).object.data.copy).toBe(base64(binary));
  });

  test("absent data is handed over as {} and stays absent", () => {
    expect(edit((data) => expect(data).toEqual({}), createRequest(secret()))).toEqual({ findings: [] });
  });

  test("a mutator that does not ask sees base64, after one that does too", () => {
    const setter = mutator("set", ({ object }) => void (object.data.a = "new"), { decodeSecrets: true });
    const reader = mutator("read", ({ object }) => [{ action: "warn", message: object.data.a }]);
    expect(run([setter, reader], createRequest(secret())).findings[0].message).toBe(base64("new"));
  });
});

/** RFC 6902, strictly, as the API server applies it. fast-json-patch's own refuses `__proto__`. */
function applyPatch(document, patch) {
  for (const { op, path, value } of patch) {
    const keys = path.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.pop();
    const parent = keys.slice(1).reduce((node, key) => Object.getOwnPropertyDescriptor(node, key).value, document);
    expect(Object.hasOwn(parent, last) || op === "add").toBe(true);
    if (Array.isArray(parent)) parent.splice(Number(last), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    else if (op === "remove") delete parent[last];
    else setOwn(parent, last, value);
  }
  return document;
}

test("the patch, applied to the original, gives the draft", () => {
  const key = fc.constantFrom(
    "a",
    "b",
    "a/b",
    "~0",
    "",
    "0",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "toJSON",
    "length",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, true, 0, 1.5, "", "text", 2n ** 63n - 1n, -(2n ** 53n) - 1n),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));
  const canonical = (node) => {
    if (Array.isArray(node)) return node.map(canonical);
    if (typeof node !== "object" || node === null) return node;
    return new Map(Object.entries(node).map(([name, child]) => [name, canonical(child)]));
  };
  fc.assert(
    fc.property(value, value, value, (before, after, shifted) => {
      const original = { ...pod(), spec: before, list: [before, shifted] };
      const wanted = { ...pod(), spec: after, list: [after, before, shifted] };
      const change = ({ object }) => void ((object.spec = cloneJson(after)), object.list.unshift(cloneJson(after)));
      const { patch } = run([mutator("change", change)], createRequest(original));
      const patched = applyPatch(cloneJson(original), parseJson(stringifyJson(patch)));
      expect(canonical(patched)).toEqual(canonical(wanted));
    }),
    { seed: 3, numRuns: 1500 },
  );
});

describe("selectOnce", () => {
  const labelled = (key) => ({ selectOnce: true, match: { objectSelector: { matchLabels: { [key]: "yes" } } } });
  const unlabel = mutator("unlabel", ({ object }) => void delete object.metadata.labels.old);
  const labelsAfter = (mutators) =>
    run(mutators, createRequest(pod({ labels: { old: "yes" } }))).object.metadata.labels;

  test("goes by the labels at the start of the pass, and keeps its place among the others", () => {
    const mutators = [
      unlabel,
      labeller("new"),
      labeller("by-new", labelled("new")),
      labeller("by-old", labelled("old")),
      labeller("follower", { match: labelled("by-old").match }),
    ];
    expect(Object.keys(labelsAfter(mutators))).toEqual(["new", "by-old", "follower"]);
  });

  test("is selected afresh for the second pass, of which the draft tells", () => {
    const passes = [];
    const recorder = (name, rest) =>
      mutator(name, ({ isReinvocation }) => void passes.push([name, isReinvocation]), { ...rest, reinvoke: true });
    labelsAfter([unlabel, recorder("by-old", labelled("old")), recorder("any", { selectOnce: true })]);
    expect(passes).toEqual([
      ["by-old", false],
      ["any", false],
      ["any", true],
    ]);
  });
});

test("the log has no line of an error's first message, which may quote a Secret", () => {
  const log = recordingLogger();
  const rethrow = () => {
    const error = new Error("cannot parse:\nhunter2");
    expect(error.stack).toContain("hunter2");
    throw Object.assign(error, { message: "bad value" });
  };
  void run([mutator("m", rethrow)], createRequest(secret({})), { log });
  expect(log.lines).toHaveLength(1);
  expect(JSON.stringify(log.lines)).not.toContain("hunter2");
});

describe("a draft's partial object", () => {
  const marker = (key, rest) =>
    mutator(key, ({ partial }) => void ((partial.metadata.labels ??= {})[key] = "yes"), rest);
  const editor = (rest) => mutator("editor", ({ object }) => void (object.spec.priority = 1), rest);

  test("leaves the rest of the object uncopied", () => {
    const request = createRequest(pod());
    const { patch, object } = run([marker("a"), marker("b", { onError: "audit" })], request);
    expect(patch).toEqual([{ op: "add", path: "/metadata/labels", value: { a: "yes", b: "yes" } }]);
    expect(object.spec).toBe(request.object.spec);
  });

  test.each([{}, { onError: "ignore" }])("mixes with the whole one, and with a rollback: %o", (rest) => {
    const { object } = run([marker("a", rest), failing({ onError: "ignore" }), editor(rest), marker("b")]);
    const { metadata, spec } = pod();
    expect(object).toEqual({
      ...pod(),
      metadata: { ...metadata, labels: { a: "yes", b: "yes" } },
      spec: { ...spec, priority: 1 },
    });
  });

  test.each([
    { name: "itself", make: ({ partial }) => partial },
    { name: "a spread of it", make: ({ partial }) => ({ ...partial }) },
    { name: "the request's object", make: (_, { object }) => object },
    { name: "a spread of the request's object", make: (_, { object }) => ({ ...object }) },
  ])("after $name is assigned, later edits reach the patch and not the request", ({ make }) => {
    const assign = (draft, request) => void (draft.object = make(draft, request));
    for (const onError of ["reject", "ignore"]) {
      expect(run([mutator("assigner", assign, { onError }), editor(), marker("a")]).patch).toEqual([
        { op: "add", path: "/spec/priority", value: 1 },
        { op: "add", path: "/metadata/labels", value: { a: "yes" } },
      ]);
    }
  });

  test("a mutator that assigns a spread of it, edits that and fails is rolled back", () => {
    const spreader = mutator(
      "spreader",
      (draft) => {
        draft.object = { ...draft.partial };
        failing().mutate(draft);
      },
      { onError: "ignore" },
    );
    expect(run([editor(), spreader]).patch).toEqual([{ op: "add", path: "/spec/priority", value: 1 }]);
  });
});
