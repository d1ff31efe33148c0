import { deepStrictEqual, equal, match } from "node:assert/strict";
import { dump } from "js-yaml";
import type { a } from "pratique";
import { checkAllowed } from "../action-checks.js";
import { type Command, commandTable, compareCommands } from "../commands.js";
import { compare, type Side } from "../compare.js";
import { ratioTable } from "../figures.js";
import { save } from "../files.js";
import { floorSide } from "../floor-side.js";
import { PRATIQUE, startPratique } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Suite } from "../suite.js";

const PRESETS = ["--preset", "recommended", "--preset", "pod-security-restricted"];
const BARE_NODE: Command = { name: "`node -e 0`", args: ["-e", "0"], status: 0, check: (stdout) => equal(stdout, "") };

interface PodReview {
  request: { object: a.Pod };
}

/** The run's Pod as it is once its author has done all that the presets ask. */
function compliant(review: string): PodReview {
  const parsed = JSON.parse(review) as PodReview;
  const { spec } = parsed.request.object;
  if (!spec) throw new Error("the review has no Pod");
  spec.securityContext = { ...spec.securityContext, runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } };
  for (const container of spec.containers) {
    container.readinessProbe ??= container.livenessProbe ??= { tcpSocket: { port: 8000 } };
    container.livenessProbe ??= container.readinessProbe;
    const locked = { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } };
    container.securityContext = { ...container.securityContext, ...locked };
  }
  return parsed;
}

export default {
  description: "`recommended` and `pod-security-restricted` together: served, and in `check` of one manifest",
  async run(bench) {
    const good = compliant(bench.review);
    const review = JSON.stringify(good);
    const floor = await floorSide({ ...bench, review });
    const served = { server: await startPratique(bench, "presets", PRESETS), phase: "validate" } as const;
    const allowed: Side = { ...served, name: "Both presets, a Pod that passes", review, check: checkAllowed };
    const denied: Side = {
      ...served,
      name: "Both presets, a Pod that is denied",
      review: bench.review,
      check: ({ status }) => match(status?.message ?? "", /pod-security-restricted\/seccomp/),
    };
    const measured = await compare(bench, [floor, allowed, denied]);

    const { metadata: { labels } = {}, spec } = good.request.object;
    const template = { metadata: { labels }, spec: { ...spec, hostPID: true } };
    const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" } };
    const manifest = dump({ ...deployment, spec: { selector: { matchLabels: labels }, template } }, { noRefs: true });
    const start = await compareCommands(bench.rounds, [
      BARE_NODE,
      {
        name: "`check` of one Deployment",
        args: [PRATIQUE, "check", save(bench, "web.yaml", manifest), ...PRESETS],
        status: 1,
        check: (stdout) =>
          deepStrictEqual(stdout.match(/(recommended|pod-security-\w+)\/[\w-]+/g)?.sort(), [
            "pod-security-baseline/host-namespaces",
            "recommended/no-host-namespaces",
          ]),
      },
    ]);
    return {
      tables: [
        measured.table("The presets, served"),
        ratioTable("Other ratios", { "A Pod that is denied ÷ the floor": measured.cpuRatios(denied, floor) }),
        commandTable("The presets, offline", start.rows),
      ],
      figures: { presetsServed: measured.cpuRatios(allowed, floor), presetsCheck: ratios(start.cpu[1], start.cpu[0]) },
    };
  },
} satisfies Suite;
