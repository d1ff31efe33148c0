import type { AdmissionRequest } from "./admission.js";
import type { Deadline } from "./deadline.js";
import { messageOf } from "./errors.js";
import {
  chooseExceptions,
  type ExceptionLookup,
  type Exceptions,
  type ExceptionUse,
  type PolicyException,
} from "./exceptions.js";
import { isPromise, type MaybePromise } from "./maybe-promise.js";
import type { Policy } from "./plugin.js";
import type { PolicyResult } from "./policy-result.js";
import type { Runnable } from "./runnable.js";
import type { RunnerOptions } from "./runner.js";

const USES = {
  name: "exception_uses_total",
  help: "Times that an exception skipped a policy or changed its findings",
  labelNames: ["exception", "policy"],
};

type Found = readonly PolicyException[];

/** Finds the exceptions of one admission call, and notes those that are used. */
export class CallExceptions {
  uses: ExceptionUse[] | undefined;
  #lookups: ExceptionLookup[] | undefined;

  constructor(
    private readonly request: AdmissionRequest,
    private readonly deadline: Deadline,
    private readonly options: RunnerOptions,
  ) {}

  /** Never fails. Undefined if none matches. */
  find(runnable: Runnable<Policy>): MaybePromise<Exceptions | undefined> {
    if (runnable.policy.builtIn || runnable.policy.allowsExceptions === false) return undefined;
    let answers: MaybePromise<Found>[] | undefined;
    for (const lookup of (this.#lookups ??= this.#open())) {
      const answer = this.#ask(lookup, runnable);
      if (isPromise(answer) || answer.length > 0) (answers ??= []).push(answer);
    }
    return answers && this.#choose(answers);
  }

  /** Once in a call, though a mutator be reinvoked. */
  noteUse(
    { name: exception, action, reason, reportsPass }: PolicyException,
    { id, name: policy }: Runnable<Policy>,
    result: PolicyResult | undefined,
  ): void {
    if (result) Object.assign(result, { exception, reason: `the exception ${exception} applies (${reason})` });
    if (result && reportsPass) result.result = "pass";
    if (this.uses?.some((use) => use.id === id && use.exception === exception)) return;
    (this.uses ??= []).push({ exception, action, policy, id });
    // A call that asks for results is a scan's, and lets no request in.
    if (!result) this.options.metrics?.counter(USES).add(1, { exception, policy });
  }

  #open(): ExceptionLookup[] {
    const lookups: ExceptionLookup[] = [];
    for (const source of this.options.exceptions ?? []) {
      try {
        lookups.push(source.lookupFor(this.request, this.options));
      } catch (error) {
        this.#giveUp(error);
      }
    }
    return lookups;
  }

  #choose(answers: MaybePromise<Found>[]): MaybePromise<Exceptions> {
    const { request, options } = this;
    const choose = (found: Found[]): Exceptions => chooseExceptions(found.flat(), request, options.clock.now());
    if (!answers.some(isPromise)) return choose(answers as Found[]);
    return Promise.all(answers.map((answer) => Promise.resolve(answer))).then(choose);
  }

  #ask(lookup: ExceptionLookup, runnable: Runnable<Policy>): MaybePromise<Found> {
    try {
      const answer = lookup(runnable);
      if (!isPromise(answer)) return answer;
      return this.deadline
        .limit(answer, this.deadline.remainingMs / 2)
        .catch((error: unknown) => this.#giveUp(error, lookup));
    } catch (error) {
      return this.#giveUp(error, lookup);
    }
  }

  /** One that hangs is waited for once, not once for each policy. */
  #giveUp(error: unknown, lookup?: ExceptionLookup): never[] {
    this.#lookups = this.#lookups?.filter((other) => other !== lookup);
    const fields = { uid: this.request.uid, reason: messageOf(error) };
    this.options.log.warn(fields, "exceptions could not be looked up, so they do not apply");
    return [];
  }
}
