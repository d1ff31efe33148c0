import { basename } from "node:path";
import { InputError, isRecord } from "@pratique/core";
import { readRecords } from "@pratique/loader";
import type { KyvernoTest } from "./kyverno/suite-file.js";
import { type DeclaredTest, isTestFile, testsIn } from "./test-file.js";

export type Test = DeclaredTest | KyvernoTest;

const isKyvernoFile = (name: string): boolean => /^kyverno-test\.ya?ml$/.test(name);

/** The tests in files and folders: those of `*.test.yaml`, and then those of Kyverno's `kyverno-test.yaml`. */
export async function readTests(paths: string[]): Promise<Test[]> {
  const records = await readRecords(paths, {
    wanted: (name) => isTestFile(name) || isKyvernoFile(name),
    listField: "tests",
  });
  const ofKyverno = records.filter(
    ({ path, value }) =>
      isKyvernoFile(basename(path)) ||
      (isRecord(value) && value.kind === "Test" && value.apiVersion === "cli.kyverno.io/v1alpha1"),
  );
  const suites = new Set(ofKyverno.map(({ path }) => path));
  const tests: Test[] = testsIn(records.filter(({ path }) => !suites.has(path)));
  if (suites.size > 0) tests.push(...(await (await import("./kyverno/suite-file.js")).readKyvernoTests([...suites])));
  if (tests.length > 0) return tests;
  throw new InputError(`found no test in ${paths.join(", ")}; their files are named *.test.yaml or kyverno-test.yaml`);
}

/** The files that a test reads, besides its own. */
export function filesOf(test: Test): string[] {
  const given =
    "suite" in test
      ? [
          Object.entries(test.suite).flatMap(([field, value]: [string, unknown]) =>
            ["source", "refusal"].includes(field) ? [] : value,
          ),
          test.patchedResources,
          test.generatedResources,
        ]
      : [test.policies, test.resource, test.oldResource, test.sharedCluster, test.cluster];
  return (given as unknown[]).flat().filter((one) => typeof one === "string");
}
