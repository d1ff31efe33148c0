import { apiVersionOf, InputError, type KubeObject, listOf, OPERATIONS, recordOf } from "@pratique/core";
import { maskOf } from "@pratique/reports";
import type { Failure } from "../expectation.js";
import { Evaluation, type Outcome } from "./evaluation.js";
import { compare, titleOf } from "./expected-objects.js";
import { objectsIn, operationFor, readInputs } from "./inputs.js";
import type { KyvernoTest, Result, Suite } from "./suite-file.js";

const BY_WEIGHT: readonly Result[] = ["error", "fail", "pass", "skip"];
const isClusterPolicy = ({ kind }: KubeObject): boolean => kind === "ClusterPolicy" || kind === "Policy";
const withoutAutogen = (rule: string): string => rule.replace(/^autogen-(cronjob-)?/, "");

/** Throws an `InputError` if a file or a policy cannot be loaded. */
export async function loadSuite(suite: Suite, options: Parameters<typeof Evaluation.of>[1]): Promise<Evaluation> {
  if (suite.refusal) throw new InputError(`${suite.source}: ${suite.refusal}`);
  return Evaluation.of(await readInputs(suite), options);
}

/** How what the policy does differs from one entry of `results`. */
export async function failuresOf(test: KyvernoTest, evaluation: Evaluation): Promise<Failure[]> {
  const policy = policyOf(test, evaluation);
  if (!policy) return [{ message: `none of the files under policies holds ${test.policy}` }];
  if (isClusterPolicy(policy) && test.rule !== undefined) {
    const names = listOf(recordOf(policy.spec).rules).map((rule) => recordOf(rule).name);
    if (!names.includes(withoutAutogen(test.rule))) return [{ message: `${test.policy} has no rule ${test.rule}` }];
  }
  const { objects, unknown } = resourcesOf(test, evaluation);
  const failures: Failure[] = unknown.map((name) => ({ message: `none of the files under resources holds ${name}` }));
  for (const object of objects) failures.push(...(await check(test, policy, object, evaluation)));
  const mask = maskOf([...evaluation.secrets(), ...evaluation.resources]);
  return failures.map((failure) => ({ ...failure, message: mask(failure.message) }));
}

function policyOf({ policy, policyKind }: KyvernoTest, { inputs }: Evaluation): KubeObject | undefined {
  const [name, namespace] = policy.split("/").reverse();
  const named = inputs.policies
    .map(({ object }) => object)
    .filter(({ kind, metadata }) => kind.endsWith("Policy") && metadata?.name === name);
  const fitting = preferring(named, ({ kind }) => kind.replace(/^Namespaced/, "") === policyKind);
  return preferring(fitting, ({ metadata }) => metadata?.namespace === namespace)[0];
}

/** Those that pass the test, or all if none does. */
function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  const some = items.filter(test);
  return some.length > 0 ? some : items;
}

/** Kyverno goes by the name alone, so `kind` only chooses among namesakes. */
function resourcesOf(
  { resources: names, resourceSpecs, kind }: KyvernoTest,
  { resources, targets }: Evaluation,
): { objects: KubeObject[]; unknown: string[] } {
  const all = [...resources, ...targets];
  const ofKind = (objects: KubeObject[]): KubeObject[] =>
    preferring(objects, (object) => object.kind === kind?.replace(/.*\//, ""));
  if (names.length + resourceSpecs.length === 0) return { objects: ofKind(resources), unknown: [] };
  const byName = names.map((text) => {
    const [name, namespace] = text.split("/").reverse();
    const found = all.filter(
      ({ metadata }) =>
        metadata?.name === name && (namespace === undefined || (metadata?.namespace ?? namespace) === namespace),
    );
    return { text, found: ofKind(found) };
  });
  const bySpec = resourceSpecs.map(({ group = "", version, name = "", ...spec }) => {
    const found = all.filter(
      ({ apiVersion, kind, metadata }) =>
        metadata?.name === name &&
        (spec.kind ?? kind) === kind &&
        (spec.namespace ?? metadata.namespace) === metadata.namespace &&
        (version === undefined || apiVersion === apiVersionOf({ group, version })),
    );
    return { text: name, found };
  });
  const wanted = [...byName, ...bySpec];
  return {
    objects: [...new Set(wanted.flatMap(({ found }) => found))],
    unknown: wanted.filter(({ found }) => found.length === 0).map(({ text }) => text),
  };
}

/** The start of the ids of all that stands for the policy, or for one rule of a ClusterPolicy. */
function idOf(policy: KubeObject, rule: string | undefined): string {
  const { kind = "", metadata: { name, namespace = "default" } = {} } = policy;
  const isNamespaced = kind === "Policy" || kind.startsWith("Namespaced");
  const ruleName = isClusterPolicy(policy) && rule && withoutAutogen(rule);
  return [kind, isNamespaced && namespace, name, ruleName].filter(Boolean).join("/");
}

async function check(
  test: KyvernoTest,
  policy: KubeObject,
  given: KubeObject,
  evaluation: Evaluation,
): Promise<Failure[]> {
  const title = titleOf(given);
  const isTarget = evaluation.targets.includes(given);
  const id = idOf(policy, test.rule);
  const outcomes: Outcome[] = [];
  let patched = given;
  for (const trigger of isTarget ? evaluation.resources : [given]) {
    const operation = test.operation ?? operationFor(evaluation.inputs, test.policy, trigger.metadata?.name);
    const evaluated = await evaluation.evaluate(trigger, operation);
    const own = evaluated.outcomes.filter((outcome) => `${outcome.id}/`.startsWith(`${id}/`));
    outcomes.push(...(isTarget ? own.flatMap((outcome) => forTarget(outcome, title)) : own));
    if (!isTarget) patched = evaluated.object;
  }
  const changes = outcomes.flatMap((outcome) => outcome.changes ?? []);
  if (isTarget) patched = changes.at(-1)?.object ?? given;

  const [outcome] = outcomes.toSorted((a, b) => BY_WEIGHT.indexOf(a.result) - BY_WEIGHT.indexOf(b.result));
  const fault = resultFault(test.result, outcome, policy, evaluation);
  if (fault) return [{ message: `${title}: ${fault}` }];

  const expectedIn = async (paths: string[]): Promise<KubeObject[]> =>
    (await objectsIn(paths)).map((one) => evaluation.placed(one));
  const secrets = evaluation.secrets();
  if (test.patchedResources) {
    const expected = await expectedIn([test.patchedResources]);
    // A file may leave objects out, but one that has none of the suite's would prove nothing.
    const titles = new Set([...evaluation.resources, ...evaluation.targets].map(titleOf));
    const isRequired = test.failOnMissingResources || !expected.some((one) => titles.has(titleOf(one)));
    return compare(patched, { expected, field: "patchedResources", isRequired, secrets });
  }
  if (test.generatedResources.length === 0 || test.result !== "pass") return [];
  if (changes.length === 0) return [{ message: `${title}: expected generatedResource, but nothing is generated` }];
  const expected = await expectedIn(test.generatedResources);
  const comparison = { expected, field: "generatedResource", isRequired: true, secrets } as const;
  const failures = (await Promise.all(changes.map(({ object }) => compare(object, comparison)))).flat();
  return failures.length > 0 ? failures : neverGenerated(expected, changes, evaluation);
}

/** Entries may share a file, so what one trigger does not generate may be another's. */
async function neverGenerated(
  expected: readonly KubeObject[],
  own: NonNullable<Outcome["changes"]>,
  evaluation: Evaluation,
): Promise<Failure[]> {
  const lacking = new Set(expected.map(titleOf));
  for (const { object } of own) lacking.delete(titleOf(object));
  for (const operation of OPERATIONS)
    for (const trigger of lacking.size > 0 ? evaluation.resources : []) {
      const { outcomes } = await evaluation.evaluate(trigger, operation);
      for (const { object } of outcomes.flatMap(({ changes = [] }) => changes)) lacking.delete(titleOf(object));
    }
  return [...lacking].map((title) => ({ message: `${title}: it is in generatedResource, but nothing generates it` }));
}

/** What a request's outcome means for one stored object. */
function forTarget(outcome: Outcome, title: string): Outcome[] {
  if (!outcome.id.endsWith("/existing")) return [];
  const changes = outcome.changes?.filter(({ object }) => titleOf(object) === title);
  return [
    changes?.length === 0 ? { id: outcome.id, result: "skip", reason: "it is left as it is" } : { ...outcome, changes },
  ];
}

function resultFault(
  expected: Result,
  outcome: Outcome | undefined,
  policy: KubeObject,
  evaluation: Evaluation,
): string | undefined {
  // Kyverno lets any expectation pass here. A test that counts on a denial or a mutation would then prove nothing.
  if (!outcome)
    return expected === "skip" || (expected === "pass" && !policy.kind?.includes("Mutating"))
      ? undefined
      : `expected ${expected}, but the policy does not match it`;
  const got = asReported(outcome, policy, evaluation);
  // A DeletingPolicy's `fail` means that the object is kept.
  const isKept = expected === "fail" && got === "skip" && policy.kind?.endsWith("DeletingPolicy");
  return got === expected || isKept
    ? undefined
    : `expected ${expected}, but got ${got}${outcome.reason ? `: ${outcome.reason}` : ""}`;
}

/** The result as Kyverno would put it in a report. */
function asReported({ result, exception }: Outcome, policy: KubeObject, { inputs }: Evaluation): Result {
  const excepting = inputs.policies.find(
    ({ object }) => object.kind === "PolicyException" && exception?.split("/").at(-1) === object.metadata?.name,
  );
  if (result === "skip" && recordOf(excepting?.object.spec).reportResult === "pass") return "pass";
  const fails =
    result === "fail" ||
    (result === "error" && (isClusterPolicy(policy) || policy.kind === "ValidatingAdmissionPolicy"));
  if (!fails) return result;
  return policy.metadata?.annotations?.["policies.kyverno.io/scored"] === "false" ? "warn" : "fail";
}
