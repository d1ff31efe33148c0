import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { dirname, join, resolve } from "node:path";
import { run } from "../../control-plane/index.js";
import { type Command, commandTable, compareCommands } from "../commands.js";
import { save } from "../files.js";
import { failedSuites, folders, policyFiles } from "../inputs/kyverno-library.js";
import { PRATIQUE } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";

/** Every third Pod is privileged, and every fourth runs as root. */
function pods(count: number): string {
  const all = Array.from({ length: count }, (_, i) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: `web-${i}`, namespace: "shop" },
    spec: {
      securityContext: { runAsNonRoot: i % 4 !== 0, seccompProfile: { type: "RuntimeDefault" } },
      containers: [
        {
          name: "web",
          image: "registry.example/web:1",
          securityContext: {
            privileged: i % 3 === 0,
            allowPrivilegeEscalation: i % 3 === 0,
            capabilities: { drop: ["ALL"] },
          },
        },
      ],
    },
  }));
  return all.map((pod) => `--- # a Pod\n${JSON.stringify(pod)}\n`).join("");
}

interface Checked {
  results: { resource: { name: string }; denials: { policy: string }[]; audits: { policy: string }[] }[];
}
interface Report {
  results: { policy: string; result: string; resources: { name: string }[] }[];
}

/** Both commands must find the same policies violated by the same Pods. */
function checking(bench: Bench, kyverno: string, policies: string[], count: number): [Command, Command] {
  const manifests = save(bench, `pods-${count}.yaml`, pods(count));
  let first: string[] | undefined;
  const agree = (violations: string[]): void => {
    ok(violations.length > 0);
    const sorted = [...new Set(violations)].sort();
    deepStrictEqual(sorted, (first ??= sorted));
  };
  const ours: Command = {
    name: `\`check\` of ${count}`,
    runs: count === 1 ? 3 : 25,
    args: [
      PRATIQUE,
      "check",
      manifests,
      ...policies.flatMap((path) => ["--policies", path]),
      "--fail-on",
      "audit",
      "--output",
      "json",
    ],
    status: 1,
    check(stdout) {
      const { results } = JSON.parse(stdout) as Checked;
      agree(
        results.flatMap(({ resource, denials, audits }) =>
          [...denials, ...audits].map(({ policy }) => `${resource.name} ${policy}`),
        ),
      );
    },
  };
  const theirs: Command = {
    name: `\`kyverno apply\` of ${count}`,
    program: kyverno,
    args: ["apply", ...policies, "--resource", manifests, "--policy-report", "--output-format", "json"],
    status: 1,
    check(stdout) {
      const { results } = JSON.parse(stdout.slice(stdout.indexOf("{"))) as Report;
      agree(
        results
          .filter(({ result }) => result === "fail")
          .map(({ resources, policy }) => `${resources[0]?.name ?? ""} ${policy}`),
      );
    },
  };
  return [ours, theirs];
}

/** The folders of those suites that both pass. */
async function commonSuites(checkout: string, kyverno: string): Promise<string[]> {
  const { stdout } = await run(process.execPath, [PRATIQUE, "test", ...folders(checkout), "--output", "json"]);
  const { all, failed } = failedSuites((JSON.parse(stdout) as { results: Parameters<typeof failedSuites>[0] }).results);
  return passedBy(kyverno, [...all].filter((file) => !failed.has(file)).map(dirname));
}

/** By halves, since Kyverno's CLI takes most of a second to start. */
async function passedBy(kyverno: string, suites: string[]): Promise<string[]> {
  if ((await run(kyverno, ["test", ...suites], { timeoutMs: 600_000 })).status === 0) return suites;
  if (suites.length <= 1) return [];
  const half = suites.length >> 1;
  return [...(await passedBy(kyverno, suites.slice(0, half))), ...(await passedBy(kyverno, suites.slice(half)))];
}

export default {
  description: "`check` and `test` against Kyverno's CLI, on a checkout of kyverno/policies",
  options: {
    "kyverno-policies": "a checkout of kyverno/policies (KYVERNO_POLICIES_CHECKOUT); without one, nothing is measured",
    kyverno: "Kyverno's CLI (`kyverno`, on PATH)",
  },
  async run(bench) {
    const { "kyverno-policies": checkout = process.env.KYVERNO_POLICIES_CHECKOUT, kyverno = "kyverno" } = bench.options;
    if (!checkout || !bench.hasPeers) {
      console.error("Left out: it needs Kyverno's CLI, and --kyverno-policies.");
      return { tables: [] };
    }
    const policies = policyFiles(checkout, [resolve(join(checkout, "pod-security-vpol"))]);
    equal(policies.length, 16);
    const one = await compareCommands(bench.rounds / 2, checking(bench, kyverno, policies, 1));
    const many = await compareCommands(bench.rounds / 9, checking(bench, kyverno, policies, 100));

    const suites = await commonSuites(checkout, kyverno);
    const tests = await compareCommands(bench.rounds / 9, [
      {
        name: `\`test\` of ${suites.length} suites`,
        args: [PRATIQUE, "test", ...suites],
        status: 0,
        check: (stdout) => match(stdout, / 0 failed/),
      },
      {
        name: "`kyverno test` of the same",
        program: kyverno,
        args: ["test", ...suites],
        status: 0,
        check: (stdout) => match(stdout, / 0 tests failed/),
      },
    ]);
    return {
      tables: [
        commandTable("Kyverno's 16 Pod Security policies on Pods, and its library's suites", [
          ...one.rows,
          ...many.rows,
          ...tests.rows,
        ]),
      ],
      figures: { kyvernoOne: ratios(...one.cpu), kyvernoMany: ratios(...many.cpu), kyvernoTests: ratios(...tests.cpu) },
    };
  },
} satisfies Suite;
