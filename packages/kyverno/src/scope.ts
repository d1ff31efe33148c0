import {
  COST_LIMIT,
  ErrorValue,
  type Evaluation,
  LazyObject,
  objectType,
  type Program,
  type Value,
  type ValueOrError,
} from "@pratique/cel";
import {
  asValue,
  BUDGET,
  type Definitions,
  explainExpression,
  failureOf,
  inputsOf,
  Lookups,
  OUT_OF_BUDGET,
  type View,
  viewFor,
} from "@pratique/cel-policy";
import {
  type AdmissionRequest,
  type Clock,
  type Context,
  InputError,
  type KubeObject,
  type MaybePromise,
  systemClock,
} from "@pratique/core";
import type { Policy } from "./policy.js";

/** Each wait starts the evaluation again, so their number must be bounded. */
const MAX_WAITS = 250;
const VARIABLES = objectType("kyverno.variables", {});

export interface Subject {
  request: AdmissionRequest;
  context: Pick<Context, "cluster" | "signal" | "trace" | "allowances">;
  /** For `time.now()`. By default the system's. */
  clock?: Pick<Clock, "now">;
  /** With them, an object is converted to the version that the policy's rules name. */
  definitions?: Definitions;
  /** Given in a test, where `namespaceObject` is null for any other. */
  namespaces?: readonly string[];
  /** What the policy is shown in place of an object. */
  present?: (object: KubeObject) => KubeObject;
}

/** What a scope takes of a policy. An exception, which is none, can have its expressions evaluated too. */
export type Evaluated = Pick<Policy, "namespace" | "constraints" | "variables" | "variableNames" | "reads">;

/**
 * Runs `work` with the policy's variables bound to a request. CEL cannot wait, so whenever an answer that was lacking
 * has come, `work` starts again with a new scope: it must change nothing outside itself, and rethrow what it does not know.
 */
export function withScope<T>(policy: Evaluated, subject: Subject, work: (scope: Scope) => T): MaybePromise<T> {
  const lookups = new Lookups(subject.request, subject.context);
  let waits = -1;
  return lookups.settle(() => work(new Scope(policy, subject, lookups, ++waits < MAX_WAITS)));
}

let running: Scope | undefined;

/** For a function: the scope whose expression is calling it. */
export function runningScope(): Scope {
  if (!running) throw new InputError("this function can be called only by a policy");
  return running;
}

/** One evaluation of a policy. Its expressions share a budget, and each of `variables` is computed once for all. */
export class Scope {
  /** How the objects were converted. */
  readonly view: View;
  readonly #values: Record<string, ValueOrError | undefined>;
  #remaining = BUDGET;

  constructor(
    readonly policy: Evaluated,
    readonly subject: Subject,
    /** It is not confined: ask `confinementFault` before reading for the policy. */
    readonly lookups: Lookups,
    private readonly mayWait: boolean,
  ) {
    const { request, definitions, present } = subject;
    const { kind, resource, read } = (this.view = definitions
      ? viewFor(policy, definitions, lookups)
      : asSent(request));
    const show = (one?: KubeObject | null): ValueOrError => (one ? read(present ? present(one) : one) : null);
    const objects = { kind, resource, object: show(request.object), oldObject: show(request.oldObject) };
    const values = (this.#values = inputsOf(policy, objects, null, lookups) as Record<
      string,
      ValueOrError | undefined
    >);
    if (subject.namespaces?.includes(request.namespace ?? "") === false) values.namespaceObject = null;
    if (values.request)
      Object.assign(values.request, { object: plain(objects.object), oldObject: plain(objects.oldObject) });
    if (policy.reads.has("variables")) this.forgetVariables();
    if (policy.reads.has("exceptions")) {
      const { allowedImages = [], allowedValues = [] } = subject.context.allowances ?? {};
      values.exceptions = { allowedImages, allowedValues };
    }
  }

  /** Gives a name such as `object` a value, for the expressions that are evaluated from now on. */
  set(name: string, value: ValueOrError): void {
    this.#values[name] = value;
  }

  now(): number {
    return (this.subject.clock ?? systemClock).now();
  }

  /** Has `variables` computed afresh. */
  forgetVariables(): void {
    this.#values.variables = new LazyObject(VARIABLES, this.policy.variableNames, (name) => this.#compute(name));
  }

  evaluate(program: Program): Evaluation {
    if (this.#remaining >= 0) {
      const evaluation = enter(this, () => program.evaluate(this.#values, { meter: this.lookups.meter }));
      // An evaluation that was cut short counts in full.
      this.#remaining -= evaluation.cancelled ? Math.max(evaluation.cost, COST_LIMIT) : evaluation.cost;
      if (this.#remaining >= 0) return evaluation;
    }
    return { error: OUT_OF_BUDGET, cancelled: true, cost: 0 };
  }

  /** Whether all conditions hold, or why that is not known. One that is false outweighs errors. */
  test(conditions: readonly Program[]): boolean | string {
    let failure: string | undefined;
    for (const program of conditions) {
      const { value, error } = this.evaluate(program);
      if (value !== true) this.note("condition not met", program);
      if (value === false) return false;
      if (value !== true) failure ??= failureOf(program, error ?? "it is not a bool");
    }
    return failure ?? true;
  }

  /** Tells whoever asked for an explanation which values decided an expression. */
  note(what: string, program: Program): void {
    const { trace } = this.lookups;
    if (!trace) return;
    const { reads, variables, variableNames } = this.policy;
    trace.note(
      `${what}: ${enter(this, () => explainExpression(program, this.#values, { reads, variables, variableNames }))}`,
    );
  }

  /**
   * What `ask` gives, even as a promise. All the policies of a request share the answers, so `question` must be JSON that
   * holds all that the answer depends on. A rejection passes through CEL; resolve to an `ErrorValue` for a CEL error.
   */
  wait<T>(question: unknown[], ask: () => MaybePromise<T>): T | ErrorValue {
    return this.lookups.answer<T | ErrorValue>(question, () => {
      if (this.mayWait) return ask();
      return new ErrorValue(`a policy may wait for at most ${MAX_WAITS} lookups in one request`);
    });
  }

  #compute(name: string): ValueOrError {
    const { value, error } = this.evaluate(this.policy.variables.get(name) as Program);
    return error === undefined ? value : new ErrorValue(`composited variable "${name}" fails to evaluate: ${error}`);
  }
}

function enter<T>(scope: Scope, work: () => T): T {
  const outer = running;
  running = scope;
  try {
    return work();
  } finally {
    running = outer;
  }
}

const same = (object: KubeObject): KubeObject => object;
const plain = (value: ValueOrError): Value => (value instanceof ErrorValue ? null : value);

function asSent({ kind, resource }: AdmissionRequest): View {
  return { kind, resource, read: asValue, roundTrip: { there: same, back: same } };
}
