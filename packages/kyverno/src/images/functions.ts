import { DYN, ErrorValue, func, INT, listOf, STRING, type Value, type ValueOrError } from "@pratique/cel";
import type { FunctionLibrary } from "../environment.js";
import { runningScope, type Scope } from "../scope.js";
import { AttestorValue } from "./attestors.js";
import { evaluationOf, type ImageEvaluation } from "./evaluation.js";

const ATTESTORS = listOf(DYN);

function inEvaluation(work: (evaluation: ImageEvaluation, scope: Scope) => ValueOrError): ValueOrError {
  const scope = runningScope();
  const evaluation = evaluationOf(scope);
  return evaluation ? work(evaluation, scope) : new ErrorValue("only an ImageValidatingPolicy can verify images");
}

function verify(image: string, attestors: unknown, attestation?: string): ValueOrError {
  if (!Array.isArray(attestors) || !attestors.every((one) => one instanceof AttestorValue)) {
    return new ErrorValue("the last argument must list attestors, such as [attestors.ci]");
  }
  return inEvaluation((evaluation, scope) => evaluation.verify(scope, image, attestors, attestation));
}

export const imageVerificationLibrary: FunctionLibrary = {
  overloads: [
    func("verifyImageSignatures", [STRING, ATTESTORS], INT, (image: string, attestors: Value) =>
      verify(image, attestors),
    ),
    func(
      "verifyAttestationSignatures",
      [STRING, STRING, ATTESTORS],
      INT,
      (image: string, name: string, attestors: Value) => verify(image, attestors, name),
    ),
    func("extractPayload", [STRING, STRING], DYN, (image: string, name: string) =>
      inEvaluation((evaluation, scope) => evaluation.payload(scope, image, name)),
    ),
    func("getImageData", [STRING], DYN, (image: string) =>
      inEvaluation((evaluation, scope) => evaluation.metadata(scope, image)),
    ),
  ],
};
