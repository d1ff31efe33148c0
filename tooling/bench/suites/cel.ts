import { equal } from "node:assert/strict";
import { basename, resolve } from "node:path";
import { eventually } from "../../control-plane/index.js";
import { checkAgrees, checkOffline, type Offline } from "../cel-checks.js";
import { compare, type Side } from "../compare.js";
import { fraction, microseconds, spread, times } from "../figures.js";
import { save, saveList } from "../files.js";
import { floorSide } from "../floor-side.js";
import { POD_POLICIES } from "../inputs/pod-policies.js";
import { ask } from "../load.js";
import { startApiServer } from "../peers/api-server.js";
import { startPratique } from "../servers.js";
import { differences, median, ratios } from "../statistics.js";
import type { Bench, Outcome, Suite } from "../suite.js";

/** Go compiles ahead of time, so little warming up is needed. */
const API_SERVER_SHARES = { requests: 1 / 10, warmUp: 1 / 50 };

/** Two servers, so that the one without policies pays nothing for them, in time or in memory. */
async function apiServerSides(bench: Bench, policies: string, offline: Offline): Promise<[bare: Side, loaded: Side]> {
  const common = { review: bench.review, phase: "validate", shares: API_SERVER_SHARES } as const;
  const bare: Side = {
    ...common,
    name: "kube-apiserver, no policy",
    // Enough for its time, which is counted in ticks of 10 ms.
    shares: { ...API_SERVER_SHARES, requests: 1 / 4 },
    server: await startApiServer(bench),
    check: ({ allowed }) => equal(allowed, true),
  };
  const { warnings } = await ask(bare);
  const loaded: Side = {
    ...common,
    name: "kube-apiserver, with the policies",
    server: await startApiServer(bench, policies),
    check: (answer) => checkAgrees(answer, offline, warnings),
  };
  await eventually("kube-apiserver to agree with Pratique", async () => {
    loaded.check(await ask(loaded));
    return true;
  });
  return [bare, loaded];
}

async function measure(bench: Bench): Promise<Outcome> {
  const { review, options } = bench;
  const policies = options.policies ? resolve(options.policies) : saveList(bench, "policies.json", POD_POLICIES);
  const offline = await checkOffline(save(bench, "review.json", review), policies);
  const peers = bench.hasPeers ? await apiServerSides(bench, policies, offline) : undefined;
  const floor = await floorSide(bench);
  const ours: Side = {
    ...floor,
    name: "Pratique",
    server: await startPratique(bench, "cel", ["--policies", policies]),
    check: (answer) => checkAgrees(answer, offline),
  };
  const measured = await compare(bench, [floor, ours, ...(peers ?? [])]);

  const which = options.policies ? `The policies in \`${basename(policies)}\`` : "The built-in twenty policies";
  const found = `${offline.warnings.length} warnings and ${offline.denials.length} denials`;
  const rows = [["Pratique ÷ the floor", spread(measured.cpuRatios(ours, floor), times)]];
  const tables = [
    measured.table(`${which}, which give ${found}`),
    { title: "Other figures", columns: ["Work", "CPU"], rows },
  ];
  const celMemory = measured.memory(ours);
  if (!peers) return { tables, figures: { celMemory } };

  const added = differences(measured.cpu(peers[1]), measured.cpu(peers[0]));
  const aboveFloor = differences(measured.cpu(ours), measured.cpu(floor));
  rows.push(
    ["What the policies add to kube-apiserver", spread(added, microseconds)],
    ["Pratique above the floor ÷ what they add", spread(ratios(aboveFloor, added), fraction)],
  );
  return {
    tables,
    figures: { cel: ratios(measured.cpu(ours), added), celMemory },
    chart: [
      {
        title: "CEL policies: CPU per request",
        format: microseconds,
        bars: [
          { label: "The floor", value: median(measured.cpu(floor)), role: "floor" },
          { label: "Pratique", value: median(measured.cpu(ours)), role: "ours" },
          { label: "Added to kube-apiserver", value: median(added), role: "peer" },
        ],
      },
    ],
  };
}

export default {
  description: "twenty ValidatingAdmissionPolicies on Pods, in Pratique and in a real kube-apiserver",
  options: { policies: "a file or folder of validating CEL policies, in place of the built-in twenty" },
  run: measure,
} satisfies Suite;
