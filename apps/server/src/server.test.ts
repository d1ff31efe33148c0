import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createRequest, recordingLogger } from "../../../packages/core/src/requests.fixture.js";
import { startServer } from "./index.js";

const folder = mkdtempSync(join(tmpdir(), "pratique-server-"));
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "notes.yaml"), "text: no object");
writeFileSync(
  join(folder, "plugin.mjs"),
  `import { threadId } from "node:worker_threads";
   const validate = () => [{ action: "deny", message: "thread " + threadId }];
   const controllers = [{ name: "greeter", run: ({ log }) => log.info({ threadId }, "leading") }];
   export default { name: "where", validators: [{ name: "where", match: {}, validate }], controllers };`,
);

async function start(options) {
  const notices = [];
  const log = recordingLogger();
  const notice = (text) => notices.push(text);
  const server = await startServer({ policies: [folder], port: 0, log, notice, ...options });
  onTestFinished(() => server.stop(0));
  const target = { host: "127.0.0.1", port: server.port, ca: readFileSync(server.caFile), agent: false };
  async function readiness() {
    const [response] = await once(request({ ...target, path: "/readyz" }).end(), "response");
    return response.resume().statusCode;
  }
  async function validate() {
    const review = createRequest({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c" } });
    const body = JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request: review });
    const [response] = await once(request({ ...target, method: "POST", path: "/validate" }).end(body), "response");
    return (await json(response)).response;
  }
  return { notices, readiness, validate, leaders: () => log.lines.filter(({ msg }) => msg === "leading") };
}

test.each([
  ["by default", {}, false],
  ["with no workers", { workers: 0 }, true],
  ["with modules that only this thread can provide", { provide: async () => ({}) }, true],
])("policies and controllers run in the right threads %s", async (_, options, isHere) => {
  const { notices, validate, leaders } = await start(options);
  const evaluator = Number((await validate()).status.message.split(" ").at(-1));
  await expect.poll(leaders, { timeout: 30_000 }).toHaveLength(1);
  expect(new Set([0, evaluator, leaders()[0].threadId]).size).toBe(isHere ? 1 : 3);
  expect(notices).toEqual([expect.stringContaining("notes.yaml: skipped")]);
});

test.each([0, 1])("with %i workers, each role does only its own work", async (workers) => {
  const admission = await start({ workers, role: "admission" });
  const controllers = await start({ workers, role: "controllers" });
  await expect.poll(controllers.leaders, { timeout: 30_000 }).toHaveLength(1);
  expect((await controllers.validate()).status.message).toContain("runs only the controllers");
  expect((await admission.validate()).status.message).toMatch(/^where: thread/);
  expect(admission.leaders()).toEqual([]);
});

test("it turns ready with a plugin that has prepared a moment after it started, as Tenants do with no cluster", async () => {
  const file = join(folder, ".tenant.json");
  const spec = { owners: [{ kind: "User", name: "ada" }] };
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "shop" }, spec }),
  );
  onTestFinished(() => rmSync(file));
  const { readiness } = await start({ policies: [file] });
  await expect.poll(readiness).toBe(200);
});

test("in the mode warn, not even a refusal denies", async () => {
  const { validate } = await start({ workers: 1, role: "controllers", mode: "warn" });
  expect(await validate()).toMatchObject({
    allowed: true,
    warnings: [expect.stringContaining("only the controllers")],
  });
});

test.each([
  [{ workers: 2, provide: async () => ({}) }, '"provide" cannot reach worker threads'],
  [{ policies: [join(folder, "missing")] }, "missing"],
])("it does not start with %j", async (options, message) => {
  await expect(start(options)).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(message) });
});
