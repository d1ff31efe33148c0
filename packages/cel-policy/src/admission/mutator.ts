import type { AdmissionRequest, Draft, Finding, KubeObject, Mutator } from "@pratique/core";
import { BUDGET, failureOf, OUT_OF_BUDGET, Scope } from "../expressions/scope.js";
import type { MutatingPolicy, Mutation } from "../model.js";
import { PatchError } from "../patches/patch-error.js";
import { patchObject } from "../patches/patch-object.js";
import { type PatchTarget, targetFor } from "../patches/target.js";
import { type BindingOptions, policyFields } from "./binding-options.js";
import { CONDITIONS_UNMET, testConditions } from "./conditions.js";
import { inputsOf, type Subject } from "./inputs.js";
import { Lookups } from "./lookups.js";
import { compileParams, nameOf, NO_PARAMS_FOUND } from "./params.js";
import { type View, viewFor } from "./versions.js";

/** A mutating policy under one binding. */
export function createMutator(policy: MutatingPolicy, bindingOptions: BindingOptions): Mutator {
  const findParams = compileParams(policy.paramKind, bindingOptions.paramRef);
  const usesAuthorizer = policy.reads.has("authorizer");
  /** The names of the params with which the first pass mutated. Only they are reinvoked. */
  const invoked = new WeakMap<AdmissionRequest, ReadonlySet<string>>();

  function pass({ object, isReinvocation }: Draft, lookups: Lookups): Pass {
    const run = lookups.once(Pass, () => new Pass(policy, bindingOptions, object, lookups));
    const allParams = lookups.once(findParams, findParams);
    if (typeof allParams === "string") run.fail(new PatchError(allParams));
    else {
      const earlier = isReinvocation ? (invoked.get(lookups.request) ?? new Set()) : undefined;
      for (const params of allParams) {
        lookups.once(params, () => run.invoke(params, earlier?.has(nameOf(params)) ?? true));
      }
    }
    return run;
  }

  return {
    ...policyFields(policy, bindingOptions),
    selectOnce: true,
    // The API server tests every policy's conditions again in the second pass, and an error there counts.
    reinvoke: policy.reinvocable || (policy.conditions.length > 0 && !policy.ignoresFailures),
    mutate(draft, request, context) {
      const lookups = new Lookups(request, context, usesAuthorizer);
      return lookups.settle(() => {
        const { object, findings, paramsUsed, whySkipped } = pass(draft, lookups);
        if (whySkipped) context.skip?.(whySkipped);
        draft.object = object;
        if (policy.reinvocable) invoked.set(request, paramsUsed);
        return findings;
      });
    },
  };
}

/** One pass of one binding over an object. It changes nothing outside itself, since it may have to start again. */
class Pass {
  readonly findings: Finding[] = [];
  readonly paramsUsed = new Set<string>();
  /** Undefined once the policy has applied with some params. */
  whySkipped: string | undefined = NO_PARAMS_FOUND;
  readonly #view: View;
  #target: PatchTarget | undefined;

  constructor(
    private readonly policy: MutatingPolicy,
    private readonly bindingOptions: BindingOptions,
    public object: KubeObject,
    private readonly lookups: Lookups,
  ) {
    this.#view = viewFor(policy, bindingOptions.definitions, lookups);
  }

  invoke(params: KubeObject | null, mayMutate: boolean): void {
    const { policy, lookups } = this;
    const applies = testConditions(policy, this.#subject(), params, lookups);
    this.whySkipped &&= applies === false ? CONDITIONS_UNMET : undefined;
    if (typeof applies === "string") this.fail(new PatchError(applies));
    const { operation } = lookups.request;
    if (applies !== true || !mayMutate || operation === "DELETE" || operation === "CONNECT") return;

    this.paramsUsed.add(nameOf(params));
    for (const mutation of policy.mutations) lookups.once(mutation, () => this.#apply(mutation, params));
  }

  #apply(mutation: Mutation, params: KubeObject | null): void {
    try {
      this.object = this.#mutated(mutation, params);
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
      this.fail(error);
    }
  }

  fail({ message, severity }: PatchError): void {
    if (severity === "fatal") this.findings.push({ action: "deny", message, code: 500, failure: "enforced" });
    else this.findings.push({ action: "deny", message, code: 403, failure: "ignorable" });
    // A failure that the API server would not have had is not passed over in silence.
    const isOurs = severity === "unsupported" || (severity !== "fatal" && this.lookups.meter.stepsLeft === 0);
    if (isOurs && this.policy.ignoresFailures) this.findings.push({ action: "warn", message });
  }

  #subject(): Subject {
    const { kind, resource, read } = this.#view;
    const { operation, oldObject } = this.lookups.request;
    const object = operation === "DELETE" ? null : read(this.object);
    return { kind, resource, object, oldObject: oldObject ? read(oldObject) : null };
  }

  #mutated({ type, program }: Mutation, params: KubeObject | null): KubeObject {
    const { policy, lookups } = this;
    const { roundTrip, limitation = "" } = this.#view;
    if (!roundTrip) throw new PatchError(limitation, "unsupported");

    const inputs = inputsOf(policy, this.#subject(), params, lookups);
    const scope = new Scope(inputs, policy, BUDGET, lookups);
    const { value, error } = scope.evaluate(program);
    if (scope.isExhausted) throw new PatchError(OUT_OF_BUDGET);
    if (error !== undefined) throw new PatchError(failureOf(program, error));

    const object = roundTrip.there(this.object);
    this.#target ??= targetFor(object, this.#view, this.bindingOptions.definitions, lookups);
    return roundTrip.back(patchObject(object, { type, value, inputs, meter: lookups.meter }, this.#target));
  }
}
