import { deepStrictEqual, ok } from "node:assert/strict";
import { run } from "../control-plane/index.js";
import type { Answer } from "./load.js";
import { PRATIQUE } from "./servers.js";

/** One of the results of `check --output json`. */
export interface Offline {
  allowed: boolean;
  warnings: { policy: string; message: string }[];
  denials: { message: string }[];
}

/** The verdict that a server must give. Policies that find nothing may not have run, and one that fails stops early. */
export async function checkOffline(reviewFile: string, policies: string): Promise<Offline> {
  const args = [PRATIQUE, "check", reviewFile, "--policies", policies, "--output", "json"];
  const { status, stdout, stderr } = await run(process.execPath, args);
  ok(status !== 2, stderr);
  const [result] = (JSON.parse(stdout) as { results: [Offline] }).results;
  const messages = [...result.warnings, ...result.denials].map(({ message }) => message);
  ok(messages.length > 0, "the review must break at least one policy");
  const failures = messages.filter((message) => /resulted in error|failed to configure|cost budget/.test(message));
  deepStrictEqual(failures, []);
  return result;
}

/**
 * The same verdict and the same warnings, which each server leads with the policy's name in its own way. `besides` are
 * the warnings that a server gives with no policy at all.
 */
export function checkAgrees({ allowed, warnings = [] }: Answer, offline: Offline, besides: string[] = []): void {
  const left = warnings.filter((warning) => !besides.includes(warning));
  for (const { policy, message } of offline.warnings) {
    const index = left.findIndex((warning) => warning.includes(policy) && warning.endsWith(message));
    ok(index !== -1, `${policy} must warn "${message}", but the warnings are:\n${warnings.join("\n")}`);
    left.splice(index, 1);
  }
  deepStrictEqual([allowed, left], [offline.allowed, []]);
}
