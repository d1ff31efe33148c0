import { equal, match } from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { Balancer, type ControlPlane, eventually, freePort, run } from "../../control-plane/index.js";
import { milliseconds, spread, times } from "../figures.js";
import { saveList } from "../files.js";
import type { Server } from "../load.js";
import { PRATIQUE, startServer } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";
import { addTenant, create, inParallel, NAMESPACES, startPlane } from "../tenant-cluster.js";
import { takeTurns } from "../turns.js";

const QUOTA = { rules: [{ quota: [{ name: "all", hard: { pods: "100000", "requests.cpu": "100000" } }] }] };
const POD = { containers: [{ name: "web", image: "web:1", resources: { requests: { cpu: "100m" } } }] };
const ROUNDS = 3;
const REPORT_CPU = 'data:text/javascript,process.on("exit",()=>console.error(process.cpuUsage().user))';

export default {
  description:
    "Pods created in a real API server through two replicas, under a Tenant's quota and without; and their `scan`",
  options: {
    "at-once": "how many creations are under way; by default 100",
    pods: "creations in one round; by default 300",
  },
  async run(bench) {
    const [atOnce, pods] = [Number(bench.options["at-once"] ?? 100), Number(bench.options.pods ?? 300)];
    const plane = await startPlane(bench);
    const balancer = await Balancer.start();
    bench.defer(() => balancer.stop());
    await Promise.all(["one", "two"].map((name) => startReplica(bench, name, plane, balancer)));
    await eventually("the webhooks", async () => {
      const stray = { metadata: { name: "a", labels: { "pratique.dev/tenant": "none" } } };
      return (await plane.request("POST", `${NAMESPACES}?dryRun=All`, stray)).status === 403;
    });
    await addTenant(plane, "free", {}, 1);
    await addTenant(plane, "limited", QUOTA, 1);

    async function perSecond(namespace: string): Promise<number> {
      // The leader's work for the round before must not fall in this one.
      await delay(500);
      const start = performance.now();
      const pod = { metadata: { generateName: "web-" }, spec: POD };
      await inParallel(pods, atOnce, () => create(plane, `${NAMESPACES}/${namespace}/pods`, pod));
      return (pods * 1000) / (performance.now() - start);
    }
    const tenant = { apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "limited" }, spec: QUOTA };
    const policies = saveList(bench, "tenants.json", [tenant, { ...tenant, metadata: { name: "free" }, spec: {} }]);
    const sides = ["free", "limited"];
    await takeTurns(1, sides, perSecond);
    const few = await scanCpuMs(plane, policies, 2 * pods);
    const [free = [], limited = []] = await takeTurns(ROUNDS, sides, perSecond);
    const many = await scanCpuMs(plane, policies, 2 * pods * (ROUNDS + 1));

    const whole = (value: number): string => value.toFixed(0);
    const rate = ratios(limited, free);
    return {
      tables: [
        {
          title: `Pods created a second, ${atOnce} at a time`,
          columns: ["No quota", "One quota", "Ratio"],
          rows: [[spread(free, whole), spread(limited, whole), spread(rate, times)]],
        },
        {
          title: "`scan`, with half the Pods under a quota",
          columns: ["Pods", "CPU"],
          rows: [
            [String(2 * pods), milliseconds(few)],
            [String(2 * pods * (ROUNDS + 1)), milliseconds(many)],
          ],
        },
      ],
      figures: { quotaRate: rate },
    };
  },
} satisfies Suite;

async function startReplica(bench: Bench, name: string, plane: ControlPlane, balancer: Balancer): Promise<Server> {
  const metricsPort = String(await freePort());
  return startServer(bench, name, PRATIQUE, ({ port, certFile, keyFile, caFile }) => {
    balancer.add(Number(port));
    const tls = ["--tls-cert", certFile, "--tls-key", keyFile, "--tls-ca", caFile];
    const cluster = ["--kubeconfig", plane.kubeconfig, "--register", balancer.url, "--timeout-seconds", "30"];
    return { args: ["serve", "--port", port, "--metrics-port", metricsPort, ...tls, ...cluster] };
  });
}

async function scanCpuMs(plane: ControlPlane, policies: string, pods: number): Promise<number> {
  const args = ["--import", REPORT_CPU, PRATIQUE, "scan", "--kubeconfig", plane.kubeconfig, "--policies", policies];
  const { stdout, stderr } = await run(process.execPath, args);
  match(stdout, /objects scanned/, stderr);
  equal(Number(/(\d+) objects scanned/.exec(stdout)?.[1]) >= pods, true, stdout);
  return Number(stderr.trim().split("\n").at(-1)) / 1000;
}
