import { AUTHORIZER_VARIABLES, BOOL, CompileError, DYN, kubernetesEnvironment } from "@pratique/cel";
import type { k8s } from "@pratique/core";
import { qualifiedName } from "./formats.js";
import { all, each, fields, maxItems, ratcheting, required, type Rule, uniqueNames } from "./rules.js";

/** `request` is taken as untyped, so a misspelt field of it passes, and so does a result whose type is not known. */
const condition: Rule<string> = (expression, at) => {
  const variables = { object: DYN, oldObject: DYN, request: DYN, namespaceObject: DYN, ...AUTHORIZER_VARIABLES };
  try {
    kubernetesEnvironment({ stored: true })
      .extend({ variables })
      .compile(expression, { resultTypes: [BOOL, DYN] });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    at.error(`must be a CEL expression that gives true or false: ${error.message}`);
  }
};

export const matchConditions = all(
  maxItems(64),
  each(fields<k8s.MatchCondition>({ name: required(qualifiedName), expression: required(ratcheting(condition)) })),
  uniqueNames,
);
