import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAdmissionHandler } from "./index.js";
import { allow, deny, review, serve, UID } from "./webhook.fixture.js";

const patch = [{ op: "add", path: "/metadata/labels", value: { team: "shop" } }];
const decode = (base64) => Buffer.from(base64, "base64").toString();
const never = () => new Promise(() => undefined);

async function host(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return (path) => fetch(`http://127.0.0.1:${server.address().port}${path}`, { method: "POST", body: review() });
}

test("an allowed request gets a whole review and nothing more", async () => {
  const { post } = await serve(() => ({ findings: [], patch: [] }));
  expect((await post("/mutate?timeout=10s")).json).toEqual({
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    response: { uid: UID, allowed: true },
  });
});

test("works inside another server, and gives each path to its phase", async () => {
  const admitter = { mutate: allow, validate: async () => ({ findings: [deny("no")] }) };
  const post = await host(createAdmissionHandler({ admitter }));
  expect((await (await post("/mutate")).json()).response.allowed).toBe(true);
  expect((await (await post("/validate")).json()).response.status.message).toBe("rule: no");
});

test("says so when something else has read the body", async () => {
  const handler = createAdmissionHandler({ admitter: { mutate: allow, validate: allow } });
  const post = await host((request, response) => void text(request).then(() => handler(request, response)));
  const reply = await post("/validate");
  expect([reply.status, await reply.text()]).toEqual([500, expect.stringContaining("before any body parser")]);
});

test.each([
  { path: "/mutate", operation: "CREATE", findings: [], patched: true },
  { path: "/mutate", operation: "UPDATE", findings: [], patched: true },
  { path: "/mutate", operation: "DELETE", findings: [], patched: false },
  { path: "/mutate", operation: "CONNECT", findings: [], patched: false },
  { path: "/mutate", operation: "CREATE", findings: [deny("no")], patched: false },
  { path: "/validate", operation: "CREATE", findings: [], patched: false },
])("$path of $operation with $findings.length denials: patched is $patched", async (row) => {
  const { post } = await serve(() => ({ findings: row.findings, patch }));
  const { response } = await post(row.path, review({ operation: row.operation }));
  expect([response.patchType, response.patch && JSON.parse(decode(response.patch))]).toEqual(
    row.patched ? ["JSONPatch", patch] : [undefined, undefined],
  );
});

test("big integers and __proto__ keys pass whole, into the patch too", async () => {
  const spec = '{"id":9007199254740993,"__proto__":{"low":-9223372036854775808},"text":"żółw 🐢"}';
  const { post } = await serve(({ object }) => ({
    findings: [],
    patch: [{ op: "add", path: "/copy", value: object.spec }],
  }));
  const { response } = await post("/mutate", review({ object: { spec: "SPEC" } }).replace('"SPEC"', spec));
  expect(decode(response.patch)).toBe(`[{"op":"add","path":"/copy","value":${spec}}]`);
});

test("other paths and methods get no verdict", async () => {
  const admit = vi.fn(allow);
  const { get, post } = await serve(admit);
  for (const path of ["/", "/mutated", "/validate/token", "/x/mutate"]) expect((await post(path)).status).toBe(404);
  expect(await get("/validate")).toMatchObject({ status: 405, headers: { allow: "POST" } });
  expect(admit).not.toHaveBeenCalled();
});

test("a caller without a current token gets no verdict, and no token is logged", async () => {
  const admit = vi.fn(allow);
  let tokens = ["old-token", ""];
  const { post, lines, metric } = await serve(admit, { pathTokens: () => tokens });
  for (const path of ["/mutate", "/mutate/", "/mutate/old-toke", "/mutate/old-tokem", "/mutate/new-token"]) {
    expect((await post(path)).status).toBe(401);
  }
  expect(admit).not.toHaveBeenCalled();
  expect(await metric('pratique_admission_refusals_total{reason="unauthorized"}')).toBe(5);
  tokens = ["old-token", "new-token"];
  expect((await post("/mutate/new-token?timeout=5s")).response.allowed).toBe(true);
  expect(JSON.stringify(lines)).not.toContain("-toke");
});

const cycle = {};
cycle.self = cycle;

test.each([
  { name: "throws", admit: () => JSON.parse("{") },
  { name: "rejects", admit: () => Promise.reject(null) },
  { name: "returns nothing", admit: () => undefined },
  { name: "resolves to nothing", admit: async () => undefined },
  { name: "returns a patch that is not JSON", admit: () => ({ findings: [], patch: [{ op: "add", value: cycle }] }) },
])("an admitter that $name denies, with HTTP 200", async ({ admit }) => {
  const { post } = await serve(admit);
  expect(await post("/mutate")).toMatchObject({
    status: 200,
    response: { uid: UID, allowed: false, status: { code: 500, message: expect.stringContaining("could not be run") } },
  });
});

test("the policies' time comes from the query", async () => {
  const admit = vi.fn(allow);
  const { post } = await serve(admit);
  await post("/validate?timeout=30s");
  expect(admit.mock.calls[0][1].timeoutMs).toSatisfy((ms) => ms > 20_000 && ms <= 28_800);
});

test("an admitter that never settles is denied and aborted, and its late verdict is dropped", async () => {
  let finish, signal;
  const { post, metric } = await serve(
    (_, call) => new Promise((resolve) => ([finish, signal] = [resolve, call.signal])),
  );
  const { response } = await post("/validate?timeout=1s");
  expect(response).toEqual({
    uid: UID,
    allowed: false,
    status: { code: 504, reason: "Timeout", message: "pratique: the policies gave no verdict within 500 ms" },
  });
  expect(signal.aborted).toBe(true);
  finish(allow());
  expect(await metric("pratique_admission_held_bytes")).toBe(0);
  expect(await metric('pratique_admission_requests_total{phase="validate",decision="allowed"}')).toBe(0);
});

test("the signal aborts when the caller goes, whether it is read before or after", async () => {
  const admit = vi.fn(never);
  const { open } = await serve(admit);
  const calls = [0, 1].map(() => open("/validate?timeout=30s").on("error", () => undefined));
  for (const [index, outgoing] of calls.entries()) {
    outgoing.end(review());
    await expect.poll(() => admit.mock.calls.length, { timeout: 20_000 }).toBe(index + 1);
  }
  const [[, readLate], [, readEarly]] = admit.mock.calls;
  expect(readEarly.signal.aborted).toBe(false);
  for (const outgoing of calls) outgoing.destroy();
  await once(readEarly.signal, "abort");
  await expect.poll(() => readLate.signal.reason?.message, { timeout: 20_000 }).toBe("the caller has gone");
});

test("the signal stays quiet after an answer", async () => {
  let signal;
  const { post, server } = await serve((_, call) => ((signal = call.signal), allow()));
  await post("/validate");
  await server.close();
  expect(signal.aborted).toBe(false);
});
