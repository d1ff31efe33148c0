import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test } from "vitest";
import { type Credentials, HttpKubeClient } from "./index.js";

// Faults that a real API server cannot be made to show. tooling/e2e has the rest.

const POD = { group: "", version: "v1", kind: "Pod" };
const web = { kind: POD, name: "web", namespace: "shop" };
const WATCH = { resourceVersion: "1", timeoutSeconds: 60 };
const JSON_TYPE = { "content-type": "application/json" };
const servers: Server[] = [];

type Handler = (reply: ServerResponse, count: number, request: IncomingMessage) => unknown;

const send = (reply: ServerResponse, body: unknown, code = 200, headers = {}) =>
  reply.writeHead(code, { ...JSON_TYPE, ...headers }).end(JSON.stringify(body));

async function serve(handler: Handler, credentials = async (): Promise<Credentials> => ({}), base = "") {
  const seen: string[] = [];
  const server = createServer((request, reply) => {
    if (request.url === `${base}/api/v1`) send(reply, { resources: [{ name: "pods", kind: "Pod", namespaced: true }] });
    else void handler(reply, seen.push(`${request.method} ${request.url}`), request);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
  return { client: new HttpKubeClient({ server: url, credentials }), seen };
}

async function collect<T>(events: Promise<AsyncIterable<T>>) {
  const all = [];
  for await (const event of await events) all.push(event);
  return all;
}

afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

test("sends a request again, body and all, after Retry-After", async () => {
  const { client, seen } = await serve(async (reply, count, request) =>
    count < 3 ? send(reply, {}, 429, { "retry-after": "0" }) : send(reply, JSON.parse(await text(request))),
  );
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { namespace: "shop", name: "é" } };
  expect(await client.create(pod)).toEqual(pod);
  expect(seen).toHaveLength(3);
});

test.each([
  { name: "has no Retry-After", headers: {}, requests: 1 },
  { name: "asks for a wait beyond the deadline", headers: { "retry-after": "3600" }, requests: 1 },
  { name: "goes on for ever", headers: { "retry-after": "0" }, requests: 11 },
])("gives up on a 429 that $name", async ({ headers, requests }) => {
  const { client, seen } = await serve((reply) => send(reply, {}, 429, headers));
  await expect(client.get(web)).rejects.toMatchObject({ name: "KubeError", code: 429, reason: "TooManyRequests" });
  expect(seen).toHaveLength(requests);
});

test.each<{ name: string; handler: Handler; want: object; timeoutMs?: number }>([
  { name: "silence", handler: () => undefined, want: { code: 0, reason: "DeadlineExceeded" }, timeoutMs: 700 },
  {
    name: "a body that stalls",
    handler: (reply) => reply.writeHead(200, JSON_TYPE).write("{"),
    want: { reason: "DeadlineExceeded" },
    timeoutMs: 700,
  },
  { name: "a reset", handler: (reply) => reply.destroy(), want: { code: 0, reason: "Unreachable" } },
  { name: "broken JSON", handler: (reply) => reply.writeHead(200, JSON_TYPE).end("{"), want: { reason: "BadReply" } },
  { name: "a login page", handler: (reply) => reply.end("<html>"), want: { reason: "BadReply" } },
  {
    name: "a proxy's refusal",
    handler: (reply) => reply.writeHead(502).end("no upstream\n"),
    want: { code: 502, reason: "BadGateway", message: "GET /api/v1/namespaces/shop/pods/web: HTTP 502 no upstream" },
  },
])("reports $name as a KubeError", async ({ handler, want, timeoutMs }) => {
  const { client } = await serve(handler);
  await client.resourceOf(POD);
  await expect(client.get(web, { timeoutMs })).rejects.toMatchObject({ name: "KubeError", ...want });
});

test("repeats a read whose kept connection was closed, but not a write", async () => {
  const { client, seen } = await serve((reply, count) => (count % 2 === 1 ? reply.destroy() : send(reply, {})));
  expect(await client.get(web)).toEqual({});
  await expect(client.delete(web)).rejects.toMatchObject({ reason: "Unreachable" });
  expect(seen.map((line) => line.split(" ")[0])).toEqual(["GET", "GET", "DELETE"]);
});

test("rejects with the reason of its signal", async () => {
  const controller = new AbortController();
  const { client } = await serve(() => controller.abort(new Error("enough")));
  await expect(client.get(web, { signal: controller.signal })).rejects.toThrow("enough");
});

test("asks for credentials again when they are refused", async () => {
  let token = "old";
  const { client } = await serve(
    (reply, _, { headers }) => send(reply, {}, headers.authorization === "new" ? 200 : 401),
    async () => ({ headers: { Authorization: token } }),
  );
  await expect(client.get(web)).rejects.toMatchObject({ code: 401, reason: "Unauthorized" });
  token = "new";
  expect(await client.get(web)).toEqual({});
});

test("keeps the server's path, and escapes names and selectors", async () => {
  const { client, seen } = await serve((reply) => send(reply, { metadata: {}, items: null }), undefined, "/k8s/one");
  await client.get({ ...web, name: "A b?c" });
  await client.list(POD, { labelSelector: "a in (b,c)&d" });
  expect(seen).toEqual([
    "GET /k8s/one/api/v1/namespaces/shop/pods/A%20b%3Fc",
    "GET /k8s/one/api/v1/pods?labelSelector=a%20in%20(b%2Cc)%26d&limit=500",
  ]);
});

test.each([
  { address: { ...web, name: "" }, message: "the Pod's name is required" },
  { address: { ...web, name: ".." }, message: `the Pod's name cannot be ".."` },
  { address: { ...web, name: "web/status" }, message: `the Pod's name cannot be "web/status"` },
  { address: { ...web, namespace: undefined }, message: "the namespace is required" },
])("sends nothing when $message", async ({ address, message }) => {
  const { client, seen } = await serve((reply) => send(reply, {}));
  await expect(client.delete(address)).rejects.toMatchObject({ reason: "BadRequest", message });
  expect(seen).toEqual([]);
});

test("reads events however the network splits them", async () => {
  const events = [
    { type: "ADDED", object: { note: "日本語" } },
    { type: "BOOKMARK", object: {} },
  ];
  const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  const { client } = await serve(async (reply) => {
    for (let at = 0; at < bytes.length; at += 5) await sleep(1, reply.write(bytes.subarray(at, at + 5)));
    reply.end();
  });
  expect(await collect(client.watch(POD, WATCH))).toEqual(events);
});

test.each([
  { name: "an ERROR event", body: '{"type":"ERROR","object":{"code":410,"reason":"Expired"}}\n', reason: "Expired" },
  { name: "half an event", body: '{"type":"ADD', reason: "BadReply" },
  { name: "a line that is no event", body: "[]\n", reason: "BadReply" },
])("a watch throws on $name", async ({ body, reason }) => {
  const { client } = await serve((reply) => reply.end(body));
  await expect(collect(client.watch(POD, WATCH))).rejects.toMatchObject({ name: "KubeError", reason });
});

test("a request that asks for a fresh connection neither takes a kept one nor leaves its own", async () => {
  const { client } = await serve((reply, _, { socket }) => reply.end(String(socket.remotePort)));
  const ports = [];
  for (const freshConnection of [false, true, true, false])
    ports.push(await client.request("GET", "/metrics", { freshConnection }));
  expect([new Set(ports).size, ports[3]]).toEqual([3, ports[0]]);
});

test("a list goes on in a newer snapshot only if it is asked to outlast its own", async () => {
  const expired = { kind: "Status", reason: "Expired", metadata: { continue: "newer" } };
  const { client } = await serve((reply, _, { url }) => {
    if (url.endsWith("continue=old")) send(reply, expired, 410);
    else send(reply, { items: [{}], metadata: url.endsWith("continue=newer") ? {} : { continue: "old" } });
  });
  expect(await collect(client.pages(POD, { outlastsSnapshot: true }))).toHaveLength(2);
  await expect(collect(client.pages(POD))).rejects.toMatchObject({ reason: "Expired" });
});
