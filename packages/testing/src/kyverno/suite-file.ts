import { basename, dirname, isAbsolute, join } from "node:path";
import { didYouMean, FieldError, InputError, isRecord, type Operation, OPERATIONS, within } from "@pratique/core";
import { readRecords } from "@pratique/loader";

export const RESULTS = ["pass", "fail", "warn", "error", "skip"] as const;
export type Result = (typeof RESULTS)[number];

/** A `kyverno-test.yaml`, with its paths made independent of where it is. */
export interface Suite {
  source: string;
  policies: string[];
  resources: string[];
  exceptions: string[];
  targetResources: string[];
  paramResources: string[];
  clusterResources: string[];
  context?: string;
  userinfo?: string;
  variables?: string;
  values?: unknown;
  /** Why it cannot be run, if it needs what Pratique lacks. */
  refusal?: string;
}

export interface ResourceSpec {
  group?: string;
  version?: string;
  kind?: string;
  namespace?: string;
  name?: string;
}

/** One entry of a suite's `results`. */
export interface KyvernoTest {
  name: string;
  source: string;
  suite: Suite;
  policy: string;
  /** The kind of the policy, if a flag such as `isValidatingPolicy` gives it. */
  policyKind?: string;
  rule?: string;
  kind?: string;
  resources: string[];
  resourceSpecs: ResourceSpec[];
  result: Result;
  operation?: Operation;
  patchedResources?: string;
  generatedResources: string[];
  failOnMissingResources: boolean;
}

const PATH_LISTS = [
  "policies",
  "resources",
  "exceptions",
  "targetResources",
  "paramResources",
  "clusterResources",
] as const;
const SUITE_FIELDS = [
  "apiVersion",
  "kind",
  "metadata",
  "name",
  "results",
  "context",
  "userinfo",
  "variables",
  "values",
  ...PATH_LISTS,
];
const POLICY_KINDS = [
  "Validating",
  "Mutating",
  "Generating",
  "Deleting",
  "ImageValidating",
  "ValidatingAdmission",
  "MutatingAdmission",
].map((start) => `${start}Policy`);
const RESULT_FIELDS = [
  ...["policy", "rule", "kind", "resources", "resourceSpecs", "result", "operation", "failOnMissingResources"],
  ...["patchedResources", "generatedResource", "generatedResources", "cloneSourceResource"],
  ...POLICY_KINDS.map((kind) => `is${kind}`),
];

const NO_JSON_MODE = "policies judge Kubernetes objects only";
const REFUSED: Record<string, string> = {
  jsonPayload: NO_JSON_MODE,
  jsonPayloads: NO_JSON_MODE,
  httpPayloads: NO_JSON_MODE,
  envoyPayloads: NO_JSON_MODE,
  apiCallResponses: "a policy may make no HTTP calls",
  globalContextEntries: "there is no GlobalContextEntry",
  checks: "write them as results",
};

/** The fields of one map, each checked as it is read. Like Kyverno, it takes their names in any case. */
class Fields {
  readonly #values = new Map<string, unknown>();

  constructor(
    given: unknown,
    known: readonly string[],
    private readonly prefix = "",
  ) {
    if (!isRecord(given)) throw new FieldError(prefix.slice(0, -1), "must be a map");
    for (const [key, value] of Object.entries(given)) {
      const name = known.find((one) => one.toLowerCase() === key.toLowerCase());
      if (name) this.#values.set(name, value ?? undefined);
      else this.fail(key, `unknown field${didYouMean(key, known)}`);
    }
  }

  fail(name: string, message: string): never {
    throw new FieldError(this.prefix + name, message);
  }

  any(name: string): unknown {
    return this.#values.get(name);
  }

  text(name: string): string | undefined {
    const value = this.any(name);
    return value === undefined || typeof value === "string" ? value || undefined : this.fail(name, "must be text");
  }

  choice<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const value = this.text(name);
    return value === undefined
      ? undefined
      : (choices.find((one) => one === value) ?? this.fail(name, `must be one of ${choices.join(", ")}`));
  }

  list(name: string): unknown[] {
    const value = this.any(name) ?? [];
    return Array.isArray(value) ? value : this.fail(name, "must be a list");
  }

  texts(name: string): string[] {
    return this.list(name).map((item, i) =>
      typeof item === "string" ? item : this.fail(`${name}[${i}]`, "must be text"),
    );
  }
}

/** One test for each entry of `results`. Throws an `InputError` for a file that is malformed. */
export async function readKyvernoTests(paths: readonly string[]): Promise<KyvernoTest[]> {
  const records = await readRecords(paths, { wanted: () => true, listField: "results" });
  return records.flatMap(({ path, source, value, itemSources }) => {
    const locate = (given: string): string => (isAbsolute(given) ? given : join(dirname(path), given));
    const { suite, title, entries } = within(source, () => readSuite(value, source, locate));
    return entries.map((entry, i) => {
      const own = itemSources[i] ?? source;
      const test = within(own, () => readResult(entry, `results[${i}].`, locate));
      const { policy, rule, kind = "", resources, resourceSpecs, result } = test;
      const names = [...resources, ...resourceSpecs.flatMap(({ name }) => name ?? [])].join(", ") || "every resource";
      const name = `${title ?? basename(dirname(path))}: ${rule ? `${policy}/${rule}` : policy} gives ${result} for ${`${kind} ${names}`.trim()}`;
      return { ...test, name, source: own, suite };
    });
  });
}

type Locate = (path: string) => string;

function readSuite(
  value: unknown,
  source: string,
  locate: Locate,
): { suite: Suite; title?: string; entries: unknown[] } {
  const fields = new Fields(value, [...SUITE_FIELDS, ...Object.keys(REFUSED)]);
  // It is well formed, so it must not keep the other suites from running.
  const refused = Object.entries(REFUSED).find(([name]) => fields.any(name) !== undefined);
  const refusal = refused && `${refused[0]}: is not supported: ${refused[1]}`;
  if (refusal && fields.list("results").length === 0) throw new InputError(refusal);
  const lists = Object.fromEntries(PATH_LISTS.map((name) => [name, fields.texts(name).map(locate)]));
  for (const name of ["policies", "resources", "results"])
    if (fields.list(name).length === 0 && !(refusal && name === "resources")) fields.fail(name, "is required");
  const [context, userinfo, variables] = ["context", "userinfo", "variables"].map((name) =>
    pathIn(fields, name, locate),
  );
  const metadata = fields.any("metadata");
  return {
    suite: {
      ...(lists as Pick<Suite, (typeof PATH_LISTS)[number]>),
      source,
      context,
      userinfo,
      variables,
      values: fields.any("values"),
      refusal,
    },
    title: isRecord(metadata) && typeof metadata.name === "string" ? metadata.name : fields.text("name"),
    entries: fields.list("results"),
  };
}

function pathIn(fields: Fields, name: string, locate: Locate): string | undefined {
  const path = fields.text(name);
  return path && locate(path);
}

function readResult(value: unknown, prefix: string, locate: Locate): Omit<KyvernoTest, "name" | "source" | "suite"> {
  const fields = new Fields(value, RESULT_FIELDS, prefix);
  const specFields = ["group", "version", "kind", "namespace", "name", "subresource"];
  return {
    policy: fields.text("policy") ?? fields.fail("policy", "is required"),
    policyKind: POLICY_KINDS.find((kind) => fields.any(`is${kind}`) === true),
    rule: fields.text("rule"),
    kind: fields.text("kind"),
    resources: fields.texts("resources"),
    resourceSpecs: fields.list("resourceSpecs").map((one, i) => {
      const spec = new Fields(one, specFields, `${prefix}resourceSpecs[${i}].`);
      return Object.fromEntries(specFields.map((name) => [name, spec.text(name)]));
    }),
    result: fields.choice("result", RESULTS) ?? fields.fail("result", "is required"),
    operation: fields.choice("operation", OPERATIONS),
    patchedResources: pathIn(fields, "patchedResources", locate),
    generatedResources: [fields.text("generatedResource") ?? [], fields.texts("generatedResources")].flat().map(locate),
    failOnMissingResources: fields.any("failOnMissingResources") === true,
  };
}
