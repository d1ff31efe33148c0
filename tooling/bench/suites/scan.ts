import { equal, ok } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ControlPlane, ensurePrograms, run } from "../../control-plane/index.js";
import { PRATIQUE } from "../servers.js";
import { median } from "../statistics.js";
import type { Suite } from "../suite.js";

const POLICY = `import { a, Capability } from "pratique";
export const teams = new Capability({ name: "teams" });
teams.When(a.Pod).IsCreated().Validate((pod) => (pod.HasLabel("team") ? pod.Approve() : pod.Deny("set the label team")));`;

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const WRITERS = 10;
const RUNS = 3;

export default {
  description: "the peak memory of `scan` over 1,000 and 10,000 Pods in a real API server, a tenth of them denied",
  async run(bench) {
    ensurePrograms();
    const plane = await ControlPlane.start();
    bench.defer(() => plane.stop());
    const policy = join(bench.folder, "policy.ts");
    writeFileSync(policy, POLICY);
    const { spec } = (JSON.parse(bench.review) as { request: { object: { spec: object } } }).request.object;

    let stored = 0;
    async function fillTo(count: number): Promise<void> {
      while (stored < count) {
        const metadata = { name: `pod-${++stored}`, labels: stored % 10 === 0 ? {} : { team: "shop" } };
        const { status, body } = await plane.request("POST", "/api/v1/namespaces/default/pods", { metadata, spec });
        equal(status, 201, JSON.stringify(body));
      }
    }
    async function peakMegabytes(count: number): Promise<number> {
      await Promise.all(Array.from({ length: WRITERS }, () => fillTo(count)));
      const peaks: number[] = [];
      while (peaks.length < RUNS) {
        const args = [
          "--import",
          REPORT_PEAK,
          PRATIQUE,
          "scan",
          "--kubeconfig",
          plane.kubeconfig,
          "--policies",
          policy,
        ];
        const { stdout, stderr } = await run(process.execPath, args);
        equal(stdout.includes(`${count} objects scanned: ${count / 10} would be denied`), true, stderr);
        // It comes after the scan's own notices.
        const kilobytes = Number(stderr.trimEnd().split("\n").at(-1));
        ok(kilobytes > 0, stderr);
        peaks.push(kilobytes / 1024);
      }
      return median(peaks);
    }

    const [few, many] = [await peakMegabytes(1000), await peakMegabytes(10_000)];
    const rows = [
      ["1,000", few.toFixed(0), "1"],
      ["10,000", many.toFixed(0), (many / few).toFixed(2)],
    ];
    return { tables: [{ title: "`scan`: peak resident memory", columns: ["Pods", "MB", "÷ the first"], rows }] };
  },
} satisfies Suite;
