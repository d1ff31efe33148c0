import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseDocuments } from "@pratique/loader";
import { afterAll, describe, expect, test } from "vitest";
import { createRequest, pod, secret } from "../../packages/core/src/requests.fixture.js";
import { eventually, freePort, run, tether } from "../control-plane/index.js";
import { bin, callHttps, pratique, reviewOf, scratchFolder } from "./command.fixture.js";

const POLICY = `
export default {
  name: "talk",
  mutators: [{
    name: "copy",
    match: {},
    mutate({ object }, request, { cluster, log, trace }) {
      const stored = cluster.get({ group: "", version: "v1", kind: "Secret" }, "stored", "default");
      const values = [object, stored].flatMap((one) => one?.kind === "Secret" ? Object.values(one.data).map(atob) : []);
      const said = [object.data?.say ?? "", ...values].join(" ");
      console.log(said);
      log.warn({ said }, said);
      trace?.note(said);
      object.metadata.annotations = { ...object.metadata.annotations, said };
      if (object.kind === "Secret") object.data.added = btoa("hunter-added");
      return [{ action: "warn", message: said }];
    },
  }],
};`;
const FLOOD = `
export default {
  name: "flood",
  validators: [{
    name: "flood",
    match: {},
    validate(request, { log }) {
      for (let i = 0; i < Number(request.name); i++) (i % 2 ? console.log : log.warn.bind(log))("x".repeat(1000));
      return [{ action: "deny", message: "no" }];
    },
  }],
};`;
const COMMANDS = "\n  ::error file=a::one\r::warning::two ##[error]three ##vso[task.complete]";
const manifest = (kind, name, rest) => ({ apiVersion: "v1", kind, metadata: { name }, ...rest });
const list = (...items) => ({ apiVersion: "v1", kind: "List", items });
const annotations = { "kubectl.kubernetes.io/last-applied-configuration": '{"stringData":{"a":"hunter-earlier"}}' };
const failingTest = (resource) => ({
  policies: ["talk.mjs"],
  cluster: ["stored.json"],
  tests: [{ name: COMMANDS, resource, expect: { unchanged: true, warnings: [] } }],
});
const loud = manifest("ConfigMap", "loud", { data: { say: COMMANDS }, [COMMANDS]: 1 });
const plain = manifest("Secret", "plain", {
  metadata: { name: "plain", annotations },
  stringData: { a: "hunter-plain" },
});

const folder = scratchFolder({
  "talk.mjs": POLICY,
  "flood.mjs": FLOOD,
  "none.mjs": "export default { name: 'none', validators: [] };",
  "stored.json": manifest("Secret", "stored", { data: { a: btoa("hunter-stored") } }),
  "secrets.json": list(
    plain,
    manifest("Secret", "misspelt", { data: { a: "hunter-not-base64!" }, stringdata: { b: "hunter-misspelt" } }),
    manifest("Secret", "number", { stringData: { pin: 31415926 } }),
    reviewOf(createRequest(secret({ a: btoa("hunter-review") }))),
    manifest("ConfigMap", "reader", { data: { kept: "as it is" } }),
  ),
  "secret.test.yaml": failingTest(plain),
  "loud.json": loud,
  "loud.test.yaml": failingTest(loud),
  "many.json": list(
    ...Array.from({ length: 2000 }, (_, i) => manifest("ConfigMap", `c${i}`, { data: { a: "x".repeat(500) } })),
  ),
});
afterAll(folder.remove);
const cwd = folder.path;
const check = (input, ...args) => ["check", input, "--policies", "talk.mjs", "--cluster", "stored.json", ...args];
const shell = (script, args) => run("sh", ["-c", script, "sh", process.execPath, bin, ...args], { cwd });

describe.concurrent("a Secret's values", () => {
  test.each(
    [
      ...["text", "json", "junit", "sarif", "github"].map((format) => check("secrets.json", "-o", format)),
      check("secrets.json", "--explain", "--log-format", "text"),
      check("secrets.json", "--explain", "-o", "json"),
      ["test", "secret.test.yaml"],
      ["eval", "{}[object.data.a]", "--object", "stored.json"],
    ].map((args) => [args]),
  )("are masked by %j", async (args) => {
    const { status, stdout, stderr } = await pratique(args, { cwd });
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("(masked)")]);
    expect(stdout + stderr).not.toMatch(new RegExp(`hunter|${btoa("hunter")}|31415926`));
  });

  test("are all that the JSON lacks, and are shown to whoever asks", async () => {
    const [masked, shown, yaml] = await Promise.all(
      [["json"], ["json", "--show-secrets"], ["yaml"]].map((more) =>
        pratique(check("secrets.json", "-o", ...more), { cwd }),
      ),
    );
    const { results } = JSON.parse(masked.stdout);
    expect(results[0].object).toMatchObject({ metadata: { name: "plain" }, type: "Opaque", data: { a: "(masked)" } });
    expect(results[0].patch).toContainEqual({ op: "add", path: "/data/added", value: "(masked)" });
    expect(results[4].object.data).toEqual({ kept: "as it is" });
    expect(JSON.parse(shown.stdout).results[0].object.data.a).toBe(btoa("hunter-plain"));
    expect(yaml.stdout).toContain(btoa("hunter-plain"));
    expect(yaml.stderr).not.toContain("hunter");
  });
});

/** The API server would refuse its unknown field before any policy saw it. */
const loudCheck = (...args) => check("loud.json", "--no-built-in", ...args);

describe.concurrent("a CI runner's commands", () => {
  test.each(
    [
      ...["text", "json", "junit", "sarif", "github", "yaml"].map((format) => loudCheck("-o", format)),
      loudCheck("--explain", "--log-format", "text"),
      check("loud.json"),
      check(COMMANDS),
      check("loud.json", `--${COMMANDS}`),
      ["test", "loud.test.yaml"],
      ["eval", "object.data", "--object", "loud.json"],
    ].map((args) => [args]),
  )("stay text in %j", async (args) => {
    const { stdout, stderr } = await pratique(args, { cwd });
    const own = args.includes("github") ? stdout.replace(/^::warning file=loud\.json,/gm, "") : stdout;
    expect(own + stderr).toContain("three");
    expect(`${own}\n${stderr}`).not.toMatch(/^\s*::|##\w*\[/m);
    if (args.includes("json")) expect(JSON.parse(stdout).results[0].object.data.say).toBe(COMMANDS);
    if (args.includes("yaml")) expect((await parseDocuments(stdout, "f"))[0].object.data.say).toBe(COMMANDS);
  });
});

describe.concurrent("a write that fails", () => {
  const many = ["check", "many.json", "--policies", "none.mjs"];

  test.each(["yaml", "json", "text"])("after a part of the %s has been written gives status 2", async (format) => {
    expect(await shell(`ulimit -f 8; exec "$@" > out.${format}`, [...many, "-o", format])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: cannot write to standard output, so it is incomplete: EFBIG/),
    });
  });

  test.runIf(existsSync("/dev/full")).each([
    [">", ["--help"]],
    [">", ["eval", "1"]],
    ["2>", loudCheck()],
  ])("with %s to a full disk gives status 2 for %j", async (redirection, args) => {
    expect((await shell(`exec "$@" ${redirection} /dev/full`, args)).status).toBe(2);
  });

  test("names its file, and leaves no part of it", async () => {
    const { status, stderr } = await shell('ulimit -f 0; exec "$@"', ["init", "project"]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: cannot write project\/.*EFBIG/)]);
    const entries = readdirSync(join(cwd, "project"), { recursive: true, withFileTypes: true });
    expect(entries.filter((entry) => entry.isFile())).toEqual([]);
  });

  test.each([
    ["yaml", 2],
    ["text", 0],
  ])("because the reader of the %s has left gives status %i", async (format, status) => {
    const child = tether(spawn(process.execPath, [bin, ...many, "-o", format], { cwd }));
    child.stdout.destroy();
    expect((await once(child, "exit"))[0]).toBe(status);
  });
});

describe.concurrent("a server's log", () => {
  async function serve(script, ...args) {
    const [port, metricsPort] = [await freePort(), await freePort()];
    const flags = [
      "--port",
      port,
      "--metrics-port",
      metricsPort,
      "--drain-seconds",
      0,
      "--policies",
      "flood.mjs",
      ...args,
    ];
    const command = ["-c", script, "sh", process.execPath, bin, "serve", ...flags.map(String)];
    const child = tether(spawn("sh", command, { cwd, env: { ...process.env, TMPDIR: join(cwd, String(port)) } }));
    folder.write(`${port}/kept`, "");
    const ca = await eventually("the server to be ready", async () => {
      const file = readdirSync(join(cwd, String(port)), { recursive: true }).find((name) => /\.(crt|pem)$/.test(name));
      const pem = file && readFileSync(join(cwd, String(port), file));
      return (await callHttps({ port, ca: pem }, "/readyz").catch(() => ({}))).status === 200 && pem;
    });
    const flood = async (lines) => {
      const { body } = await callHttps(
        { port, ca },
        "/validate",
        reviewOf(createRequest(pod({ name: String(lines) }))),
      );
      expect(body.response.allowed).toBe(false);
    };
    const dropped = async () => {
      const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
      return Number(/^pratique_log_lines_dropped_total (\d+)/m.exec(metrics)?.[1]);
    };
    return { child, flood, dropped, health: async () => (await callHttps({ port, ca }, "/healthz")).status };
  }

  test.each([
    ["socket", 'exec "$@"'],
    ["pipe", 'mkfifo unread; exec "$@" 2<> unread'],
  ])("on a %s that nobody reads costs lines, and stops no call, probe or signal", async (_, script) => {
    const { child, flood, dropped, health } = await serve(script);
    expect(await dropped()).toBe(0);
    await flood(3000);
    await flood(0);
    expect(await health()).toBe(200);
    expect(await dropped()).toBeGreaterThan(1000);
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("loses no line to a reader that is late, up to the last", async () => {
    const { child, flood } = await serve('exec "$@"');
    await flood(800);
    child.kill("SIGTERM");
    const log = await text(child.stderr);
    expect(log.match(/x{1000}/g)).toHaveLength(800);
    expect(log).toContain('"msg":"stopping"');
  });
});
