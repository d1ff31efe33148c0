import {
  type AdmissionRequest,
  andThen,
  type Call,
  checkFindings,
  type Finding,
  freezeJson,
  type Invocation,
  isAllowed,
  isEnforcing,
  isPromise,
  type MaybePromise,
  type PolicyFinding,
  PolicyRunner,
  type Runnable,
  type RunnerOptions,
  toRunnables,
  type Validator,
  type Verdict,
} from "@pratique/core";
import { convertingValidator, PolicyIndex, type Selected } from "@pratique/matcher";
import { explainFrozenWrite } from "./frozen-write.js";
import { inReservingOrder, Reservations, reserves } from "./reservations.js";

export type Validate = (request: AdmissionRequest, call: Call) => MaybePromise<Verdict>;

type SelectedValidator = Selected<Runnable<Validator>>;

/** Runs every matching validator, and gives their findings in order. It freezes the request if one could write to it. */
export function createValidate(validators: readonly Validator[], options: RunnerOptions): Validate {
  const index = new PolicyIndex(toRunnables(validators, options.ids), { convert: convertingValidator });
  const mayReserve = isEnforcing(options);
  return (request, call) => {
    const runner = new PolicyRunner(request, call, options);
    const { deadline } = runner;
    const validated = andThen(
      index.select(request, options.cluster, (wait) => deadline.limit(wait, deadline.remainingMs / 2), call.versions),
      (selection) => {
        const selected = selection.isPossible ? selection.all() : [];
        const verdict = runAll(selected, runner);
        if (request.dryRun || !mayReserve || !selected.some(reserves)) return verdict;
        return andThen(verdict, (passed) =>
          isAllowed(passed) ? new Reservations(runner).takeAll(inReservingOrder(selected), passed) : passed,
        );
      },
    );
    return options.exceptions?.length ? andThen(validated, (verdict) => runner.withExceptions(verdict)) : validated;
  };
}

const VALIDATION: Invocation<Validator, readonly Finding[]> = {
  phase: "validate",
  invoke: (validator, request, context) => validator.validate(request, context),
  accept: (_, answer) => checkFindings(answer),
  recheck: (validator, request, context) => andThen(validator.validate(request, context), checkFindings),
  explain: explainFrozenWrite,
};

const mayWrite = ({ policy }: SelectedValidator): boolean => !policy.policy.readsOnly;

function runAll(selected: SelectedValidator[], runner: PolicyRunner): MaybePromise<Verdict> {
  if (selected.some(mayWrite)) freezeJson(runner.request);
  const findings: PolicyFinding[] = [];
  let done = 0;
  for (const one of selected) {
    const answer = runner.run(one, VALIDATION);
    done++;
    if (isPromise(answer)) return runRest([findings, answer], selected.slice(done), runner);
    for (const finding of answer) findings.push(finding);
  }
  return { findings };
}

/**
 * Validators run one by one, but each holds up the next for its share of the time at most. It may then go on until
 * the deadline, so a slow one is not cut short and one that hangs hides no other's denial.
 */
async function runRest(
  answers: MaybePromise<readonly PolicyFinding[]>[],
  rest: SelectedValidator[],
  runner: PolicyRunner,
): Promise<Verdict> {
  const { deadline } = runner;
  for (const [i, one] of rest.entries()) {
    const previous = answers.at(-1);
    if (isPromise(previous)) {
      await deadline.limit(previous, deadline.remainingMs / (rest.length - i + 1)).catch(() => undefined);
    }
    answers.push(runner.run(one, VALIDATION));
  }
  return { findings: (await Promise.all(answers.map((answer) => Promise.resolve(answer)))).flat() };
}
