import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { paceHandshakes } from "./handshakes.js";

async function setUp(firstBytesWithinMs) {
  const [accepted, begun] = [[], []];
  const server = createServer((socket) => {
    begun.push(socket.read().toString());
    // What has begun by the next turn, with this one.
    setImmediate(() => begun.push("|"));
    socket.destroy();
  });
  paceHandshakes(server, firstBytesWithinMs);
  server.on("connection", (socket) => accepted.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const open = () => connect(server.address().port, "127.0.0.1").resume();
  return { open, accepted, begun };
}

test("greetings that come together are answered a few in each turn, with their bytes", async () => {
  const { open, accepted, begun } = await setUp(60_000);
  const clients = Array.from({ length: 10 }, open);
  await vi.waitFor(() => expect(accepted).toHaveLength(10), { timeout: 20_000 });
  expect(begun).toEqual([]);
  await Promise.all(clients.map((client) => (client.write("h"), once(client, "close"))));
  expect(begun.join("").replaceAll("|", "")).toBe("h".repeat(10));
  expect(begun.join("")).not.toContain("hhh");
});

test.each([
  ["says nothing", 50, () => undefined],
  ["hangs up", 60_000, (client) => client.end()],
])("a connection that %s is closed without a handshake", async (_, withinMs, act) => {
  const { open, begun } = await setUp(withinMs);
  const client = open();
  act(client);
  await once(client, "close");
  expect(begun).toEqual([]);
});
