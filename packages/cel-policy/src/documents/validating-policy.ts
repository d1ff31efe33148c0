import { formatFaults } from "@pratique/cel";
import { getOwn, withSharedShape } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { PolicyCompiler } from "../expressions/compiler.js";
import type { ValidatingPolicy, Validation, Validations } from "../model.js";
import { type PolicySpec, readPolicy } from "./policy.js";
import type { Reader, ReadContext } from "./read-context.js";

const { duplicate, invalid, required } = violations;

const MAX_ANNOTATIONS = 20;
const MAX_ANNOTATION_EXPRESSION_BYTES = 5 * 1024;
const REASON_CODES = { Forbidden: 403, Invalid: 422, RequestEntityTooLarge: 413 };

export interface ValidationSpec {
  expression?: string;
  message?: string;
  messageExpression?: string;
  reason?: string;
}

export interface ValidatingSpec extends PolicySpec {
  validations?: ValidationSpec[];
  auditAnnotations?: { key?: string; valueExpression?: string }[];
}

export const readValidatingPolicy: Reader<ValidatingSpec, ValidatingPolicy> = (name, spec, readContext) => {
  const compiler = new PolicyCompiler(readContext, { hasParams: spec.paramKind !== undefined });
  const policy = readPolicy(name, spec, compiler, readContext);
  const own = readValidations(name, spec, compiler, readContext);
  spec.validations?.forEach(({ message = "" }, i) => {
    const path = `spec.validations[${i}].message`;
    readContext.report(
      isBlank(message) && invalid(path, message, "must be non-empty if specified"),
      /[\r\n]/.test(message.trim()) && invalid(path, message, "must not contain line breaks"),
    );
  });
  return withSharedShape({ kind: "ValidatingAdmissionPolicy", ...policy, ...own });
};

/** The part that Kyverno's policies share. */
export function readValidations(
  name: string,
  spec: ValidatingSpec,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): Pick<Validations, "validations" | "annotations"> {
  if (!spec.validations?.length && !spec.auditAnnotations?.length) {
    const detail = "validations or auditAnnotations must contain at least one item";
    readContext.report(required("spec.validations", detail), required("spec.auditAnnotations", detail));
  }
  const validations = (spec.validations ?? []).flatMap(
    (validation, i) => readValidation(validation, `spec.validations[${i}]`, compiler, readContext) ?? [],
  );
  return { validations, annotations: readAnnotations(name, spec, compiler, readContext) };
}

const isBlank = (text: string): boolean => text !== "" && text.trim() === "";

function readValidation(
  { expression = "", message = "", messageExpression = "", reason }: ValidationSpec,
  path: string,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): Validation | undefined {
  const program = compiler.compile("validation", expression, `${path}.expression`);
  const at = `${path}.messageExpression`;
  readContext.report(isBlank(messageExpression) && invalid(at, messageExpression, "must be non-empty if specified"));
  const messageProgram = messageExpression.trim() ? compiler.compile("message", messageExpression, at) : undefined;
  readContext.checkChoice(`${path}.reason`, reason, Object.keys(REASON_CODES));
  return (
    program && {
      program,
      messageProgram,
      message: message.trim() || `failed expression: ${expression.trim()}`,
      code: getOwn(REASON_CODES, reason ?? "") ?? REASON_CODES.Invalid,
    }
  );
}

export function readAnnotations(
  policyName: string,
  { auditAnnotations = [] }: ValidatingSpec,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): Validations["annotations"] {
  const excess = `must not have more than ${MAX_ANNOTATIONS} auditAnnotations`;
  readContext.report(auditAnnotations.length > MAX_ANNOTATIONS && invalid("spec.auditAnnotations", undefined, excess));
  const keys = new Set<string>();
  return auditAnnotations.flatMap(({ key = "", valueExpression = "" }, i) => {
    const path = `spec.auditAnnotations[${i}]`;
    const fullKey = `${policyName}/${key}`;
    if (policyName) readContext.reportFaults(`${path}.key`, fullKey, formatFaults("qualifiedName", fullKey));
    else readContext.report(invalid(`${path}.key`, key, "requires metadata.name be non-empty"));
    readContext.report(keys.has(key) && duplicate(`${path}.key`, key));
    keys.add(key);

    const at = `${path}.valueExpression`;
    if (Buffer.byteLength(valueExpression.trim()) > MAX_ANNOTATION_EXPRESSION_BYTES) {
      readContext.report(required(at, `must not exceed ${MAX_ANNOTATION_EXPRESSION_BYTES} bytes in length`));
      return [];
    }
    const program = compiler.compile("annotation", valueExpression, at);
    return program ? [{ key, program }] : [];
  });
}
