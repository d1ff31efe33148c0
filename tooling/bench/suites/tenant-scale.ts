import { equal, match } from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import type { KubeObject } from "@pratique/core";
import { type ControlPlane, eventually } from "../../control-plane/index.js";
import { checkAllowed } from "../action-checks.js";
import { compare, type Side } from "../compare.js";
import { megabytes, microseconds, milliseconds, spread, times } from "../figures.js";
import { population } from "../inputs/tenants.js";
import { ask, type Server } from "../load.js";
import { startPratique } from "../servers.js";
import { median } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";
import { addTenant, inParallel, NAMESPACES, startPlane } from "../tenant-cluster.js";

const EDITS = 200;
/** A server that takes less CPU than this in a second has done its work. */
const IDLE_MICROSECONDS = 60_000;

export default {
  description:
    "a server on a real API server with 1,000 Tenants and 10,000 namespaces, against one; and the edit of a namespace",
  options: { tenants: "how many, each with ten namespaces; by default 1000" },
  async run(bench) {
    const count = Number(bench.options.tenants ?? 1000);
    const [small, large] = await Promise.all([startPlane(bench), startPlane(bench)]);
    const few = await startAmong(bench, small, 1, 1);
    const many = await startAmong(bench, large, count, 10);
    const measured = await compare({ ...bench, rounds: Math.ceil(bench.rounds / 2) }, [few.side, many.side]);
    const growth = measured.cpuRatios(many.side, few.side);
    const rows = [few, many].map(({ side, readyMs }) => [
      side.name,
      spread(measured.cpu(side), microseconds),
      megabytes(median(measured.memory(side))),
      milliseconds(readyMs),
    ]);

    const sizes = [count / 5, count * 2];
    const spec = { rules: [{ quota: [{ name: "all", hard: { pods: "100" } }] }] };
    for (const size of sizes) await addTenant(small, `size${size}`, spec, size);
    const leader = await startPratique(bench, "leader", ["--kubeconfig", small.kubeconfig, "--id", "leader"]);
    const edits: number[] = [];
    // The first of them warms the code up.
    for (const size of [...sizes, ...sizes]) edits.push(await editCpu(small, leader, `size${size}`));
    const [inSmall = NaN, inLarge = NaN] = edits.slice(sizes.length);
    return {
      tables: [
        {
          title: "Validate a Pod, with Tenants from the cluster",
          columns: ["Cluster", "CPU per request", "Resident memory", "Time to ready"],
          rows,
        },
        {
          title: "The leader's CPU for one edit of a namespace",
          columns: [...sizes.map((size) => `Among ${size}`), "Ratio"],
          rows: [[microseconds(inSmall), microseconds(inLarge), times(inLarge / inSmall)]],
        },
      ],
      figures: { tenantsAmongMany: growth },
    };
  },
} satisfies Suite;

/** The server runs no controller, whose work would count toward the requests. */
async function startAmong(
  bench: Bench,
  plane: ControlPlane,
  tenants: number,
  each: number,
): Promise<{ side: Side; readyMs: number }> {
  const { policies } = population(tenants, 1, 0);
  await inParallel(tenants, 4, (i) => {
    const { metadata, spec } = policies[i] as KubeObject;
    return addTenant(plane, metadata?.name ?? "", spec as object, each);
  });
  const start = performance.now();
  const server = await startPratique(bench, `among-${tenants}`, [
    "--kubeconfig",
    plane.kubeconfig,
    "--role",
    "admission",
  ]);
  const readyMs = performance.now() - start;
  const foreign = bench.review.replaceAll("registry.example.com", "elsewhere.example.com");
  match((await ask({ server, phase: "validate", review: foreign })).status?.message ?? "", /by Tenant billing/);
  const name = `Tenants: ${tenants}, namespaces: ${tenants * each}`;
  return { side: { name, server, review: bench.review, phase: "validate", check: checkAllowed }, readyMs };
}

async function editCpu(plane: ControlPlane, server: Server, namespace: string): Promise<number> {
  const before = await untilIdle(server);
  for (let i = 0; i < EDITS; i++) {
    const patch = { metadata: { labels: { edit: String(i) } } };
    const headers = { "content-type": "application/merge-patch+json" };
    equal((await plane.request("PATCH", `${NAMESPACES}/${namespace}`, patch, headers)).status, 200);
  }
  return ((await untilIdle(server)) - before) / EDITS;
}

/** Resolves to its CPU time. */
async function untilIdle(server: Server): Promise<number> {
  let used = 0;
  await eventually("the server to be idle", async () => {
    const before = (await server.usage()).cpuMicroseconds;
    await delay(1000);
    used = (await server.usage()).cpuMicroseconds;
    return used - before < IDLE_MICROSECONDS;
  });
  return used;
}
