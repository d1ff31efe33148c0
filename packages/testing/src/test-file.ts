import { dirname, isAbsolute, join } from "node:path";
import { didYouMean, FieldError, InputError, isDnsLabel, isRecord, type KubeObject, within } from "@pratique/core";
import { readRecords } from "@pratique/loader";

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

export interface Expectation {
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

export interface DeclaredTest extends Scenario {
  name: string;
  source: string;
  policies: string[];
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

const SCENARIO = {
  resource: objectOrPath,
  operation: must("CREATE, UPDATE or DELETE", (value) => ["CREATE", "UPDATE", "DELETE"].includes(value as string)),
  oldResource: objectOrPath,
  user: fields({ name: text, groups: listOf(text) }),
  namespace: must("the name of a namespace", (value) => typeof value === "string" && isDnsLabel(value)),
  cluster: listOf(objectOrPath),
  expect: fields({
    allowed: flag,
    message: text,
    deniedBy: text,
    warnings: listOf(text),
    mutation: must("a map with some fields", (value) => isRecord(value) && Object.keys(value).length > 0),
    unchanged: flag,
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
    expect: expect && { ...expect, warnings: expect.warnings && [expect.warnings].flat() },
  };
}

const checkFile = fields(
  {
    policies: listOf(text),
    cluster: listOf(objectOrPath),
    tests: must("a list of tests", (value) => Array.isArray(value) && value.length > 0),
  },
  ["policies", "tests"],
);

interface TestFile {
  policies: string[];
  cluster?: ObjectOrPath[];
  tests: Omit<DeclaredTest, "source" | "policies">[];
}

const isTestFile = (name: string): boolean => /\.test\.ya?ml$/.test(name);

/** The tests in files and folders, with their paths made independent of the file that they stand in. */
export async function readTests(paths: string[]): Promise<DeclaredTest[]> {
  // `web.test.yaml` can also be a manifest for a test environment.
  const records = (await readRecords(paths, { wanted: isTestFile, listField: "tests" })).filter(
    ({ value }) => !isRecord(value) || "tests" in value || !("apiVersion" in value && "kind" in value),
  );
  if (records.length === 0)
    throw new InputError(`found no test in ${paths.join(", ")}; their files are named *.test.yaml`);
  return records.flatMap(({ path, source, value, itemSources }) => {
    within(source, () => checkFile(value, ""));
    const file = value as unknown as TestFile;
    const locate = <T extends ObjectOrPath | undefined>(given: T): T =>
      typeof given === "string" && !isAbsolute(given) ? (join(dirname(path), given) as T) : given;

    return file.tests.map((test, i) => {
      const own = itemSources[i] ?? source;
      within(own, () => checkTest(test, `tests[${i}]`));
      return {
        ...withLists(test),
        source: own,
        policies: [file.policies].flat().map(locate),
        resource: locate(test.resource),
        oldResource: locate(test.oldResource),
        cluster: [file.cluster ?? [], test.cluster ?? []].flat().map(locate),
      };
    });
  });
}
