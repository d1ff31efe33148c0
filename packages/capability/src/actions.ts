import {
  andThen,
  type Finding,
  isPromise,
  isRecord,
  type Logger,
  type MaybePromise,
  messageOf,
  type Mutator,
  type Validator,
} from "@pratique/core";
import type { Binding } from "./binding.js";
import type { AttributedAction } from "./current-capability.js";
import { withDryRun } from "./dry-run.js";
import { MutateRequest, ValidateRequest, type ValidateResponse } from "./requests.js";

/** What it returns is ignored, except that a promise is awaited. */
export type MutateAction<T> = (request: MutateRequest<T>, logger: Logger) => unknown;
export type ValidateAction<T> = (request: ValidateRequest<T>, logger: Logger) => MaybePromise<ValidateResponse>;

const nothing = (): void => undefined;

export function asMutate<T>(
  action: AttributedAction<MutateRequest<T>, unknown>,
  policy: string,
  binding: Binding,
): Mutator["mutate"] {
  const childOf = childLogger({ policy, alias: binding.alias });
  return (draft, request, context) => {
    const given = new MutateRequest<T>(draft, request, context);
    const result = withDryRun(request, action, given, childOf(context.log), context.cluster);
    return isPromise(result) ? result.then(nothing) : undefined;
  };
}

export function asValidate<T>(
  action: AttributedAction<ValidateRequest<T>, MaybePromise<ValidateResponse>>,
  policy: string,
  binding: Binding,
): Validator["validate"] {
  const childOf = childLogger({ policy, alias: binding.alias });
  return (request, context) => {
    const given = new ValidateRequest<T>(request, context);
    return andThen(withDryRun(request, action, given, childOf(context.log), context.cluster), findingsOf);
  };
}

/** Making a child logger costs more than most actions do, so it is made once. */
function childLogger(bindings: Record<string, unknown>): (parent: Logger) => Logger {
  let made: { parent: Logger; child: Logger } | undefined;
  return (parent) => {
    if (made?.parent !== parent) made = { parent, child: parent.child(bindings) };
    return made.child;
  };
}

function findingsOf(response: unknown): Finding[] {
  if (!isRecord(response) || typeof response.allowed !== "boolean") {
    throw new TypeError("a Validate action must return request.Approve() or request.Deny()");
  }
  const { allowed, statusMessage, statusCode, warnings } = response;
  const findings: Finding[] = [];
  if (!allowed) {
    const message = statusMessage ? messageOf(statusMessage) : "denied by this action, which gave no reason";
    findings.push({ action: "deny", message, ...(typeof statusCode === "number" && { code: statusCode }) });
  }
  if (warnings) for (const warning of [warnings].flat()) findings.push({ action: "warn", message: messageOf(warning) });
  return findings;
}
