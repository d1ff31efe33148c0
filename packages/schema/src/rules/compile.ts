import {
  BOOL,
  CompileError,
  type Environment,
  kubernetesEnvironment,
  optionalOf,
  type Program,
  STRING,
  walk,
} from "@pratique/cel";
import type { k8s } from "@pratique/core";
import { cachedBy } from "../cached-by.js";
import { resolveFieldPath } from "../structural/field-path.js";
import { rulesOf, type Schema } from "../structural/schema.js";
import { celTypeOf, schemaOfSelf } from "./typing.js";

/** One entry of `x-kubernetes-validations`. It has a `program`, or else a `fault` in the API server's words. */
export interface CompiledRule {
  path: string;
  source: k8s.ValidationRule;
  program?: Program;
  fault?: string;
  messageProgram?: Program;
  messageFault?: string;
  usesOldSelf: boolean;
  /** Where below `self` a failure is reported. */
  fieldPath?: string;
}

const RULE = {
  type: BOOL,
  result: "cel expression must evaluate to a bool",
  compilation: "compilation failed",
  program: "program instantiation failed",
};
const MESSAGE = {
  type: STRING,
  result: "messageExpression must evaluate to a string",
  compilation: "messageExpression compilation failed",
  program: "messageExpression instantiation failed",
};

/** A node's rules, as the API server compiles those of a new CRD. Undefined if CEL has no type for the node. */
export const compileRules = cachedBy((node: Schema): CompiledRule[] | undefined => {
  const self = celTypeOf(schemaOfSelf(node));
  if (!self) return undefined;
  const plain = kubernetesEnvironment({ version: node.kubernetesVersion }).extend({
    variables: { self, oldSelf: self },
  });
  return rulesOf(node).map((source, i) => {
    const environment = source.optionalOldSelf ? plain.extend({ variables: { oldSelf: optionalOf(self) } }) : plain;
    const { program, fault } = compile(environment, source.rule, RULE);
    const message = program && source.messageExpression ? compile(environment, source.messageExpression, MESSAGE) : {};
    const resolved = resolveFieldPath(source.fieldPath ?? "", node);
    return {
      path: `${node.path}.x-kubernetes-validations[${i}]`,
      source,
      program,
      fault,
      messageProgram: message.program,
      messageFault: message.fault,
      usesOldSelf: program !== undefined && mentionsOldSelf(program),
      fieldPath: resolved.fault === undefined ? resolved.path : undefined,
    };
  });
});

function compile(environment: Environment, text: string, role: typeof RULE): { program?: Program; fault?: string } {
  try {
    return { program: environment.compile(text, { resultTypes: [role.type] }) };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    if (error.stage === "result") return { fault: role.result };
    return { fault: `${error.stage === "program" ? role.program : role.compilation}: ${error.message}` };
  }
}

function mentionsOldSelf({ source, root }: Program): boolean {
  if (!source.includes("oldSelf")) return false;
  let isFound = false;
  walk(root, (expr) => void (isFound ||= expr.kind === "identifier" && expr.name === "oldSelf"));
  return isFound;
}
