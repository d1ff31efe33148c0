import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { jsonEqual, type KubeObject } from "@pratique/core";
import { run } from "../../control-plane/index.js";
import { spread, times } from "../figures.js";
import { median } from "../statistics.js";
import type { Bench, Outcome, Suite } from "../suite.js";

const SUBJECT = fileURLToPath(new URL("../cache-subject.js", import.meta.url));
const COUNTS = [5000, 50_000] as const;
const PODS_OF_AN_APP = 10;
const MAX_ROUNDS = 3;

const FIGURES = {
  fillMs: ["List, index and queue them all, CPU ms", 1],
  changeMs: ["Watch and queue a change to each, CPU ms", 1],
  relistMs: ["List again after a 410, one changed, CPU ms", 1],
  heldBytes: ["Heap once filled, MiB", 2 ** 20],
  finalBytes: ["Heap at the end, MiB", 2 ** 20],
} as const;

type Measured = Record<keyof typeof FIGURES, number> & { found: unknown };

/** Lists and watches of `count` Pods. Storing so many in etcd would take minutes, and the client's work is the same. */
async function servePods(bench: Bench, count: number): Promise<string> {
  const { object: template } = (JSON.parse(bench.review) as { request: { object: KubeObject } }).request;
  const versions = Array.from({ length: count }, () => 1);
  const pod = (i: number): KubeObject => {
    const labels = { ...template.metadata?.labels, app: `app-${Math.floor(i / PODS_OF_AN_APP)}` };
    const own = {
      name: `pod-${i}`,
      namespace: `team-${i % 100}`,
      uid: `uid-${i}`,
      resourceVersion: String(versions[i]),
    };
    return { ...template, metadata: { ...template.metadata, ...own, labels } };
  };
  let opened: (reply: ServerResponse) => void;
  const watch = new Promise<ServerResponse>((resolve) => (opened = resolve));

  async function answer({ pathname, searchParams: query }: URL, reply: ServerResponse): Promise<unknown> {
    if (pathname === "/livez") return {};
    if (pathname === "/api/v1") return { resources: [{ name: "pods", kind: "Pod", namespaced: true }] };
    if (query.has("watch")) {
      opened(reply);
      reply.flushHeaders();
      return undefined;
    }
    if (pathname === "/api/v1/pods") {
      const from = Number(query.get("continue"));
      const to = Math.min(from + Number(query.get("limit")), count);
      const items = Array.from({ length: to - from }, (_, i) => pod(from + i));
      // The first Pod has the latest version. A list that is older than the watch would look like a restored etcd.
      return {
        metadata: { resourceVersion: String(versions[0]), continue: to < count ? String(to) : undefined },
        items,
      };
    }
    const events = await watch;
    if (pathname === "/expire") {
      versions[0] = 3;
      events.end(`${JSON.stringify({ type: "ERROR", object: { code: 410, reason: "Expired" } })}\n`);
      return {};
    }
    for (const i of versions.fill(2).keys()) {
      if (!events.write(`${JSON.stringify({ type: "MODIFIED", object: pod(i) })}\n`)) await once(events, "drain");
    }
    return {};
  }

  const server = createServer((request, reply) => {
    reply.setHeader("content-type", "application/json");
    void answer(new URL(request.url ?? "", "http://127.0.0.1"), reply).then(
      (body) => body && reply.end(JSON.stringify(body)),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  bench.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function measureOnce(bench: Bench, count: number): Promise<Measured> {
  const { status, stdout, stderr } = await run(process.execPath, [
    "--expose-gc",
    SUBJECT,
    await servePods(bench, count),
    String(count),
  ]);
  if (status !== 0) throw new Error(`the cache of ${count} objects failed:\n${stderr}`);
  const measured = JSON.parse(stdout) as Measured;
  if (!jsonEqual(measured.found, { cached: count, indexed: PODS_OF_AN_APP, waiting: 0 })) {
    throw new Error(`the cache of ${count} objects is wrong: ${JSON.stringify(measured.found)}`);
  }
  return measured;
}

async function measure(bench: Bench): Promise<Outcome> {
  const rounds: [few: Measured, many: Measured][] = [];
  while (rounds.length < Math.min(bench.rounds, MAX_ROUNDS)) {
    rounds.push([await measureOnce(bench, COUNTS[0]), await measureOnce(bench, COUNTS[1])]);
  }
  const rows = (Object.keys(FIGURES) as (keyof typeof FIGURES)[]).map((figure) => {
    const [label, unit] = FIGURES[figure];
    const sides = ([0, 1] as const).map((side) =>
      (median(rounds.map((round) => round[side][figure])) / unit).toFixed(0),
    );
    const ratios = rounds.map(([few, many]) => many[figure] / few[figure]);
    return [label, ...sides, spread(ratios, times)];
  });
  const columns = ["", ...COUNTS.map((count) => `${count.toLocaleString("en")} Pods`), "Ratio"];
  return { tables: [{ title: "A cache of ten times as many objects", columns, rows }] };
}

export default {
  description: "an informer, an index and a queue, with 5,000 and 50,000 objects",
  run: measure,
} satisfies Suite;
