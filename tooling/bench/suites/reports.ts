import { deepEqual, equal } from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ControlPlane, ensurePrograms } from "../../control-plane/index.js";
import type { Server } from "../load.js";
import { startPratique } from "../servers.js";
import { quantile } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";

const POLICY = `import { a, Capability } from "pratique";
export const teams = new Capability({ name: "teams" });
teams.When(a.Pod).IsCreated().Validate((pod) => (pod.HasLabel("team") ? pod.Approve() : pod.Deny("set the label team")));`;

const WRITERS = 10;
const CALL_EVERY_MS = 5;
const IDLE_MS = 4000;

/** The server's log line at the end of a scan. */
interface Scan {
  objects: number;
  writes: number;
  seconds: number;
}

interface Measured extends Scan {
  peakMegabytes: number;
  p99: number;
}

export default {
  description: "`serve --reports` over 1,000 and 10,000 Pods in a real API server, and admission meanwhile",
  options: { pods: "the larger number of Pods; by default 10000" },
  async run(bench) {
    ensurePrograms();
    const plane = await ControlPlane.start();
    bench.defer(() => plane.stop());
    const policy = join(bench.folder, "policy.ts");
    writeFileSync(policy, POLICY);
    const { spec } = (JSON.parse(bench.review) as { request: { object: { spec: object } } }).request.object;

    let stored = 0;
    async function fill(count: number): Promise<void> {
      while (stored < count) {
        const metadata = { name: `pod-${++stored}`, labels: stored % 10 === 0 ? {} : { team: "shop" } };
        const { status, body } = await plane.request("POST", "/api/v1/namespaces/default/pods", { metadata, spec });
        equal(status, 201, JSON.stringify(body));
      }
    }

    /** An installation of its own, so that its first scan writes every report. A Namespace's creation brings another. */
    async function measureWith(count: number): Promise<{ first: Measured; second: Measured; idleP99: number }> {
      await Promise.all(Array.from({ length: WRITERS }, () => fill(count)));
      const stops: (() => unknown)[] = [];
      const own: Bench = {
        ...bench,
        defer: (stop) => {
          stops.push(stop);
          bench.defer(stop);
        },
      };
      const flags = ["--kubeconfig", plane.kubeconfig, "--id", `pods-${count}`, "--policies", policy, "--reports"];
      const before = new Set(readdirSync(bench.folder));
      const server = await startPratique(own, `reports-${count}`, flags);
      const log = join(bench.folder, readdirSync(bench.folder).find((name) => !before.has(name)) ?? "", "log");
      const scans = (): Scan[] =>
        [...readFileSync(log, "utf8").matchAll(/^.*"scanned for reports".*$/gm)].map(
          ([line]) => JSON.parse(line) as Scan,
        );

      const first = await during(server, bench.review, () => scans()[0]);
      const idleUntil = performance.now() + IDLE_MS;
      const idle = await during(server, bench.review, () => (performance.now() > idleUntil ? first : undefined));
      const done = scans().length;
      await plane.request("POST", "/api/v1/namespaces", { metadata: { name: `after-${count}` } });
      // It rests after a scan, and that is not measured.
      await delay(Math.max(0, Math.min(3 * first.seconds, 60) * 1000 - IDLE_MS));
      const second = await during(server, bench.review, () => scans()[done]);
      deepEqual([first.writes, second.writes, second.objects >= count], [count, 0, true]);
      for (const stop of stops) await stop();
      return { first, second, idleP99: idle.p99 };
    }

    const count = Number(bench.options.pods ?? 10_000);
    const [few, many] = [await measureWith(count / 10), await measureWith(count)];
    const row = (work: string, a: number, b: number): string[] => [
      work,
      ...[a, b, b / a].map((figure) => figure.toFixed(2)),
    ];
    const scale = (["first", "second"] as const).flatMap((scan) => [
      row(`The ${scan} scan, seconds`, few[scan].seconds, many[scan].seconds),
      row(`The ${scan} scan, peak MB`, few[scan].peakMegabytes, many[scan].peakMegabytes),
    ]);
    const latency = (["first", "second"] as const).map((scan) =>
      row(`During the ${scan} scan`, many.idleP99, many[scan].p99),
    );
    const sizes = [count / 10, count].map((pods) => `${pods.toLocaleString("en")} Pods`);
    return {
      tables: [
        {
          title: "Background scans: the first writes every report, and the second none",
          columns: ["Work", ...sizes, "Ratio"],
          rows: scale,
          targets: ["at most 11", "flat", "at most 11", "flat"],
        },
        {
          title: "Admission's p99, in ms",
          columns: ["When", "Idle", "Scanning", "Ratio"],
          rows: latency,
          targets: ["at most 2", "at most 2"],
        },
      ],
    };
  },
} satisfies Suite;

/** Sends admission calls at a steady rate until `ended` gives the scan. */
async function during(server: Server, review: string, ended: () => Scan | undefined): Promise<Measured> {
  const caller = await server.open("validate", review);
  const latencies: number[] = [];
  let peak = 0;
  for (;;) {
    for (let calls = 0; calls < 20; calls++) {
      const start = performance.now();
      await caller.call();
      latencies.push(performance.now() - start);
      await delay(CALL_EVERY_MS);
    }
    peak = Math.max(peak, (await server.usage()).residentBytes);
    const scan = ended();
    if (!scan) continue;
    caller.close();
    return { ...scan, peakMegabytes: peak / 2 ** 20, p99: quantile(latencies, 0.99) };
  }
}
