import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { createAdmissionHandler } from "./index.js";
import { allow, replyTo, review, reviewOfSize, serve, UID } from "./webhook.fixture.js";

const MiB = 2 ** 20;
const SMALL_LIMITS = { maxBodyBytes: MiB, maxHeldBytes: 2 * MiB };
const HELD = "pratique_admission_held_bytes";
const soon = (probe) => expect.poll(probe, { timeout: 20_000, interval: 10 });
const nested = (depth) => review({ object: "HERE" }).replace('"HERE"', `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
const denial = (code, message) => ({
  status: 200,
  response: { uid: UID, allowed: false, status: { code, message: `pratique: ${message}` } },
});

const unreadable = (cause) => denial(400, `cannot read the AdmissionReview: ${cause}`);
const tooDeep = denial(400, "the object is nested more than 256 levels deep");
const request = JSON.parse(review({ operation: "GET" })).request;
const uidLast = { request: { object: { metadata: { uid: "another" } }, ...request } };

test.each([
  { name: "cut short", body: review().slice(0, -20), want: unreadable("it is not valid JSON") },
  {
    name: "with no object",
    body: review({ object: null }),
    want: unreadable("request.object: is required for CREATE"),
  },
  {
    name: "with its uid late",
    body: JSON.stringify(uidLast),
    want: unreadable('apiVersion: must be "admission.k8s.io/v1"'),
  },
  { name: "nested 257 deep", body: nested(257), want: tooDeep },
  { name: "nested 100,000 deep", body: nested(1e5), want: tooDeep },
  {
    name: "of too many empty objects",
    body: review({ object: { items: "HERE" } }).replace('"HERE"', `[${"{},".repeat(600_000)}{}]`),
    want: denial(413, "the AdmissionReview holds more values than a cluster can store"),
  },
  {
    name: "of half a million big integers",
    body: review({ object: { items: "HERE" } }).replace('"HERE"', `[${"9223372036854775807,".repeat(500_000)}0]`),
    want: denial(413, "the AdmissionReview holds more values than a cluster can store"),
  },
  { name: "that is empty", body: "", want: { status: 400, body: expect.stringContaining("not valid JSON") } },
  { name: "that is null", body: "null", want: { status: 400, body: expect.stringContaining("is required") } },
  {
    name: "with no uid",
    body: review({ uid: 7 }),
    want: { status: 400, body: expect.stringContaining("request.uid") },
  },
])("a review $name is refused, and the server goes on", async ({ body, want }) => {
  const admit = vi.fn(allow);
  const { post, metric } = await serve(admit);
  expect(await post("/validate", body)).toMatchObject(want);
  expect(admit).not.toHaveBeenCalled();
  expect((await post("/validate")).response.allowed).toBe(true);
  expect(await metric(HELD)).toBe(0);
});

test("an object nested 256 deep passes", async () => {
  const { post } = await serve();
  expect((await post("/validate", nested(256))).response.allowed).toBe(true);
});

test("32 MiB passes, and one byte more is denied before it has arrived", async () => {
  const { post, postPart } = await serve();
  expect((await post("/validate?timeout=30s", reviewOfSize(32 * MiB))).response.allowed).toBe(true);
  const outgoing = postPart("/validate", 32 * MiB + 1, review().slice(0, 30));
  outgoing.write(review().slice(30));
  expect(await replyTo(outgoing)).toMatchObject(denial(413, "the AdmissionReview is larger than 32 MiB"));
});

test("a body with no declared length is counted as it comes", async () => {
  const { post, metric } = await serve(allow, SMALL_LIMITS);
  const chunked = { headers: { "transfer-encoding": "chunked" } };
  expect((await post("/validate", reviewOfSize(MiB), chunked)).response.allowed).toBe(true);
  expect(await post("/validate", reviewOfSize(3 * MiB), chunked)).toMatchObject(
    denial(413, "the AdmissionReview is larger than 1 MiB"),
  );
  expect((await post("/validate", "x".repeat(3 * MiB), chunked)).status).toBe(413);
  expect(await metric(HELD)).toBe(0);
});

test("a character that is split between chunks arrives whole", async () => {
  const admit = vi.fn(allow);
  const { postPart, metric } = await serve(admit);
  const bytes = Buffer.from(review({ name: "🐢" }));
  const middle = bytes.indexOf("🐢") + 2;
  const outgoing = postPart("/validate", bytes.length, bytes.subarray(0, middle));
  await soon(() => metric(HELD)).toBe(middle);
  await replyTo(outgoing.end(bytes.subarray(middle)));
  expect(admit.mock.calls[0][0].name).toBe("🐢");
});

test("large bodies are shed while others are in hand, and ordinary ones are still served", async () => {
  let finish;
  const admit = vi.fn(allow).mockImplementationOnce(() => new Promise((resolve) => (finish = resolve)));
  const { post, metric } = await serve(admit, SMALL_LIMITS);
  const first = post("/validate?timeout=30s", reviewOfSize(MiB));
  await soon(() => finish).toBeDefined();
  expect(await post("/validate", reviewOfSize(MiB))).toMatchObject({ status: 429, headers: { "retry-after": "1" } });
  expect((await post("/validate")).response.allowed).toBe(true);
  finish(allow());
  expect((await first).response.allowed).toBe(true);
  expect((await post("/validate", reviewOfSize(MiB))).response.allowed).toBe(true);
  expect(await metric('pratique_admission_refusals_total{reason="overloaded"}')).toBe(1);
});

test("bytes that are only promised take no share, and a caller that goes gives its share back", async () => {
  const { post, postPart, metric } = await serve(allow, SMALL_LIMITS);
  const stalled = Array.from({ length: 8 }, () => postPart("/validate?timeout=30s", MiB, "{"));
  await soon(() => metric(HELD)).toBe(8);
  expect((await post("/validate", reviewOfSize(MiB))).response.allowed).toBe(true);
  for (const outgoing of stalled) outgoing.destroy();
  await soon(() => metric(HELD)).toBe(0);
});

test("half-sent bodies are refused at their own deadlines", async () => {
  const { postPart, metric } = await serve();
  postPart("/validate?timeout=30s", 5000, "{");
  await soon(() => metric(HELD)).toBe(1);
  const [half, none] = await Promise.all([
    replyTo(postPart("/validate?timeout=2s", 5000, review())),
    replyTo(postPart("/validate?timeout=1s", 5000, "")),
  ]);
  expect(half).toMatchObject(denial(408, "the AdmissionReview did not arrive within 900 ms"));
  expect(none).toMatchObject({ status: 408, headers: { connection: "close" } });
  expect(await metric(HELD)).toBe(1);
});

test("a caller that was refused and never ends its body is cut off", async () => {
  const { connect, metric } = await serve(allow, SMALL_LIMITS);
  const socket = await connect();
  socket.write(`POST /validate?timeout=2s HTTP/1.1\r\nhost: a\r\ncontent-length: ${2 * MiB}\r\n\r\n${review()}`);
  await once(socket, "close");
  expect(await metric('pratique_admission_refusals_total{reason="too_large"}')).toBe(1);
});

const swelling = (count, name) =>
  review({ name, object: { items: "HERE" } }).replace('"HERE"', `[${"{},".repeat(count)}{}]`);

/** An admitter that holds the reviews named "held" until it is told to finish them. */
function holding() {
  const { promise, resolve } = withResolvers();
  const seen = [];
  const admit = ({ name }) => (seen.push(name), name === "held" ? promise : allow());
  return { admit, seen, finish: () => resolve(allow()) };
}

function withResolvers() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

test("an update of the densest object that etcd stores passes", async () => {
  const { post } = await serve();
  const dense = { items: "HERE" };
  const body = review({ object: dense, oldObject: dense }).replaceAll('"HERE"', `[${"0,".repeat(0.75 * MiB)}0]`);
  expect((await post("/validate?timeout=30s", body)).response.allowed).toBe(true);
});

test("a Pod of 4 MiB passes", async () => {
  const { post } = await serve();
  const container = { name: "web", image: "example.com/web:1.2", env: [{ name: "REGION", value: "north-west" }] };
  const containers = Array.from({ length: (4 * MiB) / JSON.stringify(container).length }, () => container);
  const body = review({ object: { spec: { containers } } });
  expect((await post("/validate?timeout=30s", body)).response.allowed).toBe(true);
});

test("marks within strings are no values", async () => {
  const { post } = await serve();
  const body = review({ object: { data: '{[,:"'.repeat(600_000) } });
  expect((await post("/validate?timeout=30s", body)).response.allowed).toBe(true);
});

test("large reviews wait behind a heavy one, the smallest first, while ordinary ones pass", async () => {
  const { admit, seen, finish } = holding();
  const { post, metric } = await serve(admit);
  const bodies = [swelling(210_000, "held"), swelling(40_000, "larger"), swelling(20_000, "smaller")];
  const replies = [];
  for (const [i, body] of bodies.entries()) {
    replies.push(post("/validate?timeout=30s", body));
    await soon(() => metric(HELD)).toBe(bodies.slice(0, i + 1).join("").length);
  }
  expect((await post("/validate")).response.allowed).toBe(true);
  expect(await post("/validate?timeout=2s", swelling(20_000, "hasty"))).toMatchObject({ status: 429 });
  finish();
  expect((await Promise.all(replies)).map(({ response }) => response.allowed)).toEqual([true, true, true]);
  expect(seen).toEqual(["held", "settings", "smaller", "larger"]);
  expect(await metric(HELD)).toBe(0);
});

test("ordinary reviews that swell are not all parsed while policies wait", async () => {
  const { admit, seen, finish } = holding();
  const { post, metric } = await serve(admit);
  const body = swelling(10_000, "held");
  const replies = Array.from({ length: 25 }, () => post("/validate?timeout=30s", body));
  await soon(() => metric(HELD)).toBe(25 * body.length);
  expect(seen).toHaveLength(20);
  finish();
  expect((await Promise.all(replies)).filter(({ response }) => response.allowed)).toHaveLength(25);
});

test("half-sent bodies of middling size leave room for ordinary ones", async () => {
  const { post, postPart, metric } = await serve(allow, { maxBodyBytes: MiB / 4, maxHeldBytes: MiB / 2 });
  const first = postPart("/validate?timeout=30s", MiB / 4, " ".repeat(MiB / 4 - 1));
  await soon(() => metric(HELD)).toBe(MiB / 4 - 1);
  expect((await replyTo(postPart("/validate?timeout=30s", MiB / 4, "{"))).status).toBe(429);
  expect((await post("/validate")).response.allowed).toBe(true);
  first.destroy();
});

test("limits that would shed a lone request are refused at the start", () => {
  expect(() => createAdmissionHandler({ maxHeldBytes: MiB })).toThrow('at least twice "maxBodyBytes"');
  expect(() => createAdmissionHandler({ maxBodyBytes: NaN })).toThrow("must be a positive number");
});
