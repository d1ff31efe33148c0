import { dirname, isAbsolute, join } from "node:path";
import { didYouMean, FieldError, isDnsLabel, isRecord, type KubeObject, within } from "@pratique/core";
import type { readRecords } from "@pratique/loader";

/** An object, or the path of a file that holds it. */
export type ObjectOrPath = KubeObject | string;

/** One request, and the cluster that it meets. */
export interface Scenario {
  /** A manifest, or an AdmissionReview for full control. */
  resource: ObjectOrPath;
  /** By default UPDATE if the object exists, and otherwise CREATE. */
  operation?: "CREATE" | "UPDATE" | "DELETE";
  /** The stored object, for an UPDATE. */
  oldResource?: ObjectOrPath;
  /** By default an administrator. */
  user?: { name?: string; groups?: string[] };
  /** For objects that name none. By default `default`. */
  namespace?: string;
  /** The objects that exist, and files and folders of them. */
  cluster?: ObjectOrPath[];
}

/** What becomes of one object. */
export interface Verdict {
  /** By default true, unless `message` or `deniedBy` is given. */
  allowed?: boolean;
  /** Part of a denial's message. */
  message?: string;
  /** The name of a policy that denies. With `message`, it must be the one that says so. */
  deniedBy?: string;
  /** A part of each warning, in any order. No others may come. */
  warnings?: string[];
  /** Fields of the object after mutation. `null` stands for an absent one. */
  mutation?: KubeObject;
  /** Whether the mutators leave the object as it is. */
  unchanged?: boolean;
}

export interface Expectation extends Verdict {
  /** A part of each error that a policy fails with, or true for any. Without it, an error fails the test. */
  error?: boolean | string | string[];
  /** For a workload: what becomes of its Pods. Without it, they must be allowed. */
  pods?: Verdict;
}

/** What a file says for all its tests. What it leaves out is the runner's. */
export interface TestSettings {
  policies?: readonly string[];
  presets?: readonly string[];
  /** The file's `cluster`. */
  sharedCluster?: readonly ObjectOrPath[];
  /** False leaves out the API server's admission plugins and its validation of built-in kinds. */
  builtIn?: boolean;
}

export interface DeclaredTest extends Scenario, TestSettings {
  name: string;
  source: string;
  expect: Expectation;
}

type Check = (value: unknown, path: string) => void;

const must =
  (what: string, holds: (value: unknown) => boolean): Check =>
  (value, path) => {
    if (!holds(value)) throw new FieldError(path, `must be ${what}`);
  };
const text = must("text; put it in quotes", (value) => typeof value === "string" && value !== "");
const flag = must("true or false", (value) => typeof value === "boolean");
const objectOrPath = must("an object or the path of a file", (value) => typeof value === "string" || isRecord(value));

/** People write a list of one as the item alone. */
const listOf =
  (check: Check): Check =>
  (value, path) =>
    Array.isArray(value) ? value.forEach((item, i) => check(item, `${path}[${i}]`)) : check(value, path);

const fields =
  (checks: Record<string, Check>, required: string[] = []): Check =>
  (value, path) => {
    if (!isRecord(value) || Object.keys(value).length === 0)
      throw new FieldError(path, "must be a map with some fields");
    const at = (key: string): string => (path === "" ? key : `${path}.${key}`);
    const known = Object.keys(checks);
    for (const [key, child] of Object.entries(value)) {
      const hint = known.includes(key) ? undefined : didYouMean(key, known) || `; the fields are ${known.join(", ")}`;
      if (hint) throw new FieldError(at(key), `unknown field${hint}`);
      if (child !== undefined) checks[key]?.(child, at(key));
    }
    for (const key of required) if (value[key] === undefined) throw new FieldError(at(key), "is required");
  };

const VERDICT = {
  allowed: flag,
  message: text,
  deniedBy: text,
  warnings: listOf(text),
  mutation: must("a map with some fields", (value) => isRecord(value) && Object.keys(value).length > 0),
  unchanged: flag,
};
const SCENARIO = {
  resource: objectOrPath,
  operation: must("CREATE, UPDATE or DELETE", (value) => ["CREATE", "UPDATE", "DELETE"].includes(value as string)),
  oldResource: objectOrPath,
  user: fields({ name: text, groups: listOf(text) }),
  namespace: must("the name of a namespace", (value) => typeof value === "string" && isDnsLabel(value)),
  cluster: listOf(objectOrPath),
  expect: fields({
    ...VERDICT,
    error: (value, path) => (typeof value === "boolean" ? undefined : listOf(text)(value, path)),
    pods: fields(VERDICT),
  }),
};
const checkTest = fields({ name: text, ...SCENARIO }, ["name", "resource", "expect"]);

/** A mistyped expectation would assert nothing, so code gets the same check as a file. */
export function readScenario<S extends Scenario & { expect?: Expectation }>(scenario: S): S {
  fields(SCENARIO, ["resource"])(scenario, "");
  return withLists(scenario);
}

function withLists<S extends Scenario & { expect?: Expectation }>(scenario: S): S {
  const { cluster = [], user, expect } = scenario;
  return {
    ...scenario,
    cluster: [cluster].flat(),
    user: user && { ...user, groups: [user.groups ?? []].flat() },
    expect: expect && { ...withWarnings(expect), pods: expect.pods && withWarnings(expect.pods) },
  };
}

function withWarnings<V extends Verdict>(verdict: V): V {
  return { ...verdict, warnings: verdict.warnings && [verdict.warnings].flat() };
}

const checkFile = fields(
  {
    policies: listOf(text),
    presets: listOf(text),
    cluster: listOf(objectOrPath),
    builtIn: flag,
    tests: must("a list of tests", (value) => Array.isArray(value) && value.length > 0),
  },
  ["tests"],
);

interface TestFile {
  policies?: string[];
  presets?: string[];
  cluster?: ObjectOrPath[];
  builtIn?: boolean;
  tests: Omit<DeclaredTest, "source" | keyof TestSettings>[];
}

export const isTestFile = (name: string): boolean => /\.test\.ya?ml$/.test(name);

/** The tests in files, with their paths made independent of the file that they stand in. */
export function testsIn(given: Awaited<ReturnType<typeof readRecords>>): DeclaredTest[] {
  // `web.test.yaml` can also be a manifest for a test environment.
  const records = given.filter(
    ({ value }) => !isRecord(value) || "tests" in value || !("apiVersion" in value && "kind" in value),
  );
  return records.flatMap(({ path, source, value, itemSources }) => {
    within(source, () => checkFile(value, ""));
    const file = value as unknown as TestFile;
    const locate = <T extends ObjectOrPath | undefined>(given: T): T =>
      typeof given === "string" && !isAbsolute(given) ? (join(dirname(path), given) as T) : given;

    const settings: TestSettings = {
      policies: file.policies && [file.policies].flat().map(locate),
      presets: file.presets && [file.presets].flat(),
      sharedCluster: file.cluster && [file.cluster].flat().map(locate),
      builtIn: file.builtIn,
    };

    return file.tests.map((test, i) => {
      const own = itemSources[i] ?? source;
      within(own, () => checkTest(test, `tests[${i}]`));
      return {
        ...withLists(test),
        source: own,
        ...settings,
        resource: locate(test.resource),
        oldResource: locate(test.oldResource),
        cluster: [test.cluster ?? []].flat().map(locate),
      };
    });
  });
}
