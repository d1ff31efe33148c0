import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { run } from "../../control-plane/index.js";
import { compare, costTable } from "../compare.js";
import { POD_POLICIES } from "../inputs/pod-policies.js";
import type { Answer } from "../load.js";
import { PRATIQUE, startFloor, startPratique } from "../servers.js";
import type { Suite } from "../suite.js";

interface Offline {
  allowed: boolean;
  warnings: { message: string }[];
  denials: { message: string }[];
}

export default {
  description: "twenty ValidatingAdmissionPolicies on Pods",
  options: { policies: "a file or folder of validating CEL policies, in place of the built-in twenty" },
  async run(bench) {
    const { review, folder, options } = bench;
    const save = (name: string, text: string): string => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    };
    const policies = options.policies
      ? resolve(options.policies)
      : save("policies.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: POD_POLICIES }));
    const offline = await checkOffline(save("review.json", review), policies);

    const floor = await startFloor(bench);
    const server = await startPratique(bench, "cel", ["--policies", policies]);
    const check = ({ allowed, warnings = [] }: Answer): void =>
      deepStrictEqual([allowed, warnings.length], [offline.allowed, offline.warnings.length]);
    const name = `Validate, with ${offline.warnings.length} warnings and ${offline.denials.length} denials`;
    const measured = await compare(bench, [
      { name: "The floor", server: floor, review, phase: "validate", check: ({ allowed }) => equal(allowed, true) },
      { name, server, review, phase: "validate", check },
    ]);
    return [costTable(`CEL policies on a review of ${Buffer.byteLength(review)} bytes`, measured)];
  },
} satisfies Suite;

/** The verdict that the server must give. Policies that find nothing may not have run, and one that fails stops early. */
async function checkOffline(review: string, policies: string): Promise<Offline> {
  const args = [PRATIQUE, "check", review, "--policies", policies, "--output", "json"];
  const { status, stdout, stderr } = await run(process.execPath, args);
  ok(status !== 2, stderr);
  const [result] = (JSON.parse(stdout) as { results: [Offline] }).results;
  const messages = [...result.warnings, ...result.denials].map(({ message }) => message);
  ok(messages.length > 0, "the review must break at least one policy");
  const failures = messages.filter((message) => /resulted in error|failed to configure/.test(message));
  deepStrictEqual(failures, []);
  return result;
}
