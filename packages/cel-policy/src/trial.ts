import {
  AUTHORIZER_VARIABLES,
  describe,
  DYN,
  kubernetesEnvironment,
  mutationLibrary,
  Optional,
  toJson,
  typeOf,
  type Value,
} from "@pratique/cel";
import {
  type AdmissionRequest,
  type Context,
  InputError,
  type Json,
  type KubeObject,
  type MaybePromise,
} from "@pratique/core";
import { asValue, inputsOf } from "./admission/inputs.js";
import { Lookups } from "./admission/lookups.js";
import { namesReadBy } from "./expressions/compiler.js";
import { ADMISSION_VARIABLES } from "./expressions/declarations.js";
import type { CelPolicyOptions } from "./format.js";

/** `cost` is what the API server would charge. A value that JSON cannot hold, such as a type, has a `text` instead. */
export type TrialResult = { cost: number } & (
  { type: string; value: Json } | { type: string; text: string } | { error: string }
);

/** One expression, outside any policy. */
export interface Trial {
  /** With what a policy's expressions would see of the request. */
  evaluate(
    request: AdmissionRequest,
    context: Pick<Context, "cluster" | "signal">,
    params?: KubeObject,
  ): MaybePromise<TrialResult>;
}

/** The expression may be of any type. Throws a `CompileError`, which is an `InputError`. */
export function compileTrial(source: string, { kubernetesVersion }: CelPolicyOptions = {}): Trial {
  const variables = { ...ADMISSION_VARIABLES, ...AUTHORIZER_VARIABLES, params: DYN };
  const environment = kubernetesEnvironment({ version: kubernetesVersion }).extend({ variables }, mutationLibrary);
  const program = environment.compile(source);
  const expressions = { reads: namesReadBy(program) };
  return {
    evaluate(request, context, params) {
      const { kind, resource, object, oldObject } = request;
      const subject = { kind, resource, object: asValue(object), oldObject: asValue(oldObject) };
      const lookups = new Lookups(request, context);
      return lookups.settle(() => {
        const { value, error, cost } = program.evaluate(inputsOf(expressions, subject, params ?? null, lookups));
        return error === undefined ? { ...present(value), cost } : { error, cost };
      });
    },
  };
}

function present(value: Value): { type: string; value: Json } | { type: string; text: string } {
  const type = typeOf(value).name;
  try {
    if (!(value instanceof Optional)) return { type, value: toJson(value) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return { type, text: describe(value) };
}
