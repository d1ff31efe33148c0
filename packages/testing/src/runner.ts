import {
  impersonated,
  InputError,
  messageOf,
  type PolicyResult,
  type SourceDocument,
  stringifyJson,
} from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import { parseDocuments, readDocuments, type Snapshot } from "@pratique/loader";
import { type CheckerOptions, createChecker } from "@pratique/offline";
import { type Checked, maskingSecrets } from "@pratique/reports";
import { type Failure, failuresOf, isDeniedTooEarly } from "./expectation.js";
import type { Evaluation } from "./kyverno/evaluation.js";
import type { KyvernoTest, Suite } from "./kyverno/suite-file.js";
import { PolicyCache, policyNamesOf } from "./policy-cache.js";
import type { Test } from "./read-tests.js";
import type { Expectation, ObjectOrPath, Scenario, TestSettings } from "./test-file.js";

/** What `pratique test` takes as flags. `policies`, `presets` and `cluster` are for the tests that name none. */
export type TestOptions = Partial<
  Omit<CheckerOptions, "documents" | "user" | "namespace" | "explain" | "withResults" | "live" | "loadPolicies">
>;

export interface TestResult {
  name: string;
  source: string;
  failures: Failure[];
  /** It belongs to a `kyverno-test.yaml` that cannot be run, as its failure says. */
  isBroken?: boolean;
}

export interface Judged extends Checked {
  /** For each call to the cluster that no `needs` allow: what to add. */
  missingNeeds: string[];
}

/** Runs tests one at a time, and keeps them apart. It reads and compiles each file once, so make another after a change. */
export class TestRunner {
  readonly #snapshot: Snapshot = new Map();
  readonly #policies = new Map<string, PolicyCache>();
  readonly #documents = new Map<string, Promise<SourceDocument[]>>();
  readonly #reached = new Set<string>();
  #suite: { suite: Suite; evaluation: Promise<Evaluation> } | undefined;
  readonly #options: TestOptions;
  #last: Promise<unknown> = Promise.resolve();

  constructor({ notice, provide = provideAuthoringModules, ...options }: TestOptions = {}) {
    const said = new Set<string>();
    const once = (message: string): void => {
      if (!said.has(message)) notice?.(message);
      said.add(message);
    };
    this.#options = { ...options, provide, notice: once };
  }

  /** The policies of the loaded files that no test's request has concerned. */
  get unreached(): string[] {
    const names = [...this.#policies.values()].flatMap(({ ownPlugins }) => ownPlugins.flatMap(policyNamesOf));
    return [...new Set(names)].filter((name) => !this.#reached.has(name));
  }

  /** Throws an `InputError` if the test cannot be run at all, as when a policy does not load. */
  async run(test: Test): Promise<TestResult> {
    if ("suite" in test) return this.#runKyvernoTest(test);
    const { name, source } = test;
    try {
      return { name, source, failures: failuresOf(test.expect, await this.judge(test)) };
    } catch (cause) {
      throw new InputError(`${source}: ${messageOf(cause)}`, { cause });
    }
  }

  /** One suite that needs what Pratique lacks must not hide how the others do, so this never throws for it. */
  async #runKyvernoTest(test: KyvernoTest): Promise<TestResult> {
    const { name, source, suite } = test;
    const { failuresOf, loadSuite } = await import("./kyverno/suite.js");
    if (this.#suite?.suite !== suite) this.#suite = { suite, evaluation: loadSuite(suite, this.#options) };
    try {
      return { name, source, failures: await failuresOf(test, await this.#suite.evaluation) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { name, source, failures: [{ message: error.message }], isBroken: true };
    }
  }

  /** With `explain`, the outcome tells what each policy did. */
  judge(scenario: Scenario & TestSettings & { expect?: Expectation }, explain = false): Promise<Judged> {
    const judged = this.#last.then(async () => {
      const first = await this.#judge(scenario, explain);
      if (!scenario.expect || !isDeniedTooEarly(scenario.expect, first.outcome)) return first;
      // A test of a denial often holds only the fields that its policy reads. A cluster refuses it either way.
      const second = await this.#judge({ ...scenario, builtIn: false }, explain);
      return second.outcome.allowed ? first : second;
    });
    this.#last = judged.catch(() => undefined);
    return judged;
  }

  async #judge(scenario: Scenario & TestSettings, explain: boolean): Promise<Judged> {
    const options = this.#options;
    const { policies = options.policies ?? [], presets = options.presets ?? [], builtIn = options.builtIn } = scenario;
    const { operation, oldResource, user, namespace, cluster = [], sharedCluster = options.cluster ?? [] } = scenario;
    if (policies.length + presets.length === 0) {
      throw new InputError("policies: none are named; list files or presets here, or give --policies or --preset");
    }
    const document = await this.#theObjectIn(scenario.resource, "resource");
    const old = oldResource === undefined ? [] : [await this.#theObjectIn(oldResource, "oldResource")];
    const existing = await Promise.all(
      [...sharedCluster, ...cluster].map((one, i) => this.#objectsIn(one, `cluster[${i}]`)),
    );

    const key = JSON.stringify([policies, presets]);
    const cache = this.#policies.get(key) ?? new PolicyCache(this.#snapshot);
    this.#policies.set(key, cache);
    const missingNeeds: string[] = [];
    let results: PolicyResult[] | undefined;
    const checker = await createChecker({
      ...{ ...options, policies, presets, builtIn, namespace, explain },
      cluster: [],
      documents: [...existing.flat(), ...old],
      user: impersonated(user?.name, user?.groups),
      statusAnnotations: false,
      withResults: true,
      loadPolicies: cache.load,
      onMissingNeed: (message) => missingNeeds.push(message),
    });
    try {
      const deletes = operation === "DELETE" && document.object.kind !== "AdmissionReview";
      const masked = maskingSecrets([document], checker.secrets());
      const checked = await masked(document, () =>
        deletes ? checker.checkDeletion(document) : checker.check(document),
      );
      results = resultsOf(checked.outcome);
      for (const { policy } of results) this.#reached.add(policy);
      requireOperation(operation ?? (old.length > 0 ? "UPDATE" : undefined), checked.outcome);
      return { ...checked, missingNeeds };
    } finally {
      cache.noteRun(results);
      await checker.stop();
    }
  }

  #objectsIn(given: ObjectOrPath, field: string): Promise<SourceDocument[]> {
    // Through text, so that an object gets a file's checks, and the caller's own is never frozen.
    if (typeof given !== "string") return parseDocuments(stringifyJson(given), field, this.#options);
    const documents = this.#documents.get(given) ?? readDocuments([given], this.#options);
    this.#documents.set(given, documents);
    return documents;
  }

  async #theObjectIn(given: ObjectOrPath, field: string): Promise<SourceDocument> {
    const documents = await this.#objectsIn(given, field);
    if (documents.length === 1 && documents[0]) return documents[0];
    throw new InputError(`${field}: must be one object, not ${documents.length}`);
  }
}

const resultsOf = ({ results = [], pods }: Outcome): PolicyResult[] => [...results, ...(pods?.results ?? [])];

function requireOperation(wanted: string | undefined, { request: { operation } }: Outcome): void {
  if (wanted === undefined || wanted === operation) return;
  const cure = operation === "CREATE" ? "; give an oldResource of the same name" : "";
  throw new InputError(`operation: this request is ${operation}, not ${wanted}${cure}`);
}

const provideAuthoringModules: NonNullable<TestOptions["provide"]> = async (host) =>
  (await import("@pratique/pepr/loading")).authoringModules(host);
