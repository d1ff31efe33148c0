import type { Environment } from "@pratique/cel";
import { isRecord, type KubeObject } from "@pratique/core";
import {
  findFieldProblems,
  metadataChecks,
  type Shape,
  shapeAt,
  type Violation,
  violations,
} from "@pratique/schema/fields";

/** Checks a decoded `spec`. What it gives is sound only if it has reported no error. */
export type Reader<Spec, Result> = (name: string, spec: Spec, readContext: ReadContext) => Result;

/** What is found in one document as it is read. */
export class ReadContext {
  readonly errors: Violation[] = [];
  readonly warnings: Violation[] = [];

  constructor(readonly environment: Environment) {}

  report(...found: (Violation | false | undefined)[]): void {
    for (const violation of found) if (violation) this.errors.push(violation);
  }

  /** One error for each of the complaints about a value. */
  reportFaults(path: string, value: string, faults: readonly string[]): void {
    for (const fault of faults) this.report(violations.invalid(path, value, fault));
  }

  /** A value that is left out passes. */
  checkChoice(path: string, value: string | undefined, choices: readonly string[]): void {
    if (value !== undefined && !choices.includes(value)) this.report(violations.unsupported(path, value, choices));
  }

  /** Decodes strictly, as for `kubectl apply`, and checks the metadata. Undefined if a field has the wrong type. */
  decode(object: KubeObject, shape: Shape): { name: string; spec: unknown } | undefined {
    const problems = findFieldProblems(object, shape);
    for (const { path, message } of problems) this.report({ path, message });
    if (problems.some(({ reason }) => reason === "mistyped")) return undefined;

    const { metadata = {}, spec = {} } = withoutNulls(object, shape) as KubeObject;
    const name = metadata.name || (metadata.generateName ? `${metadata.generateName.slice(0, 58)}xxxxx` : "");
    // The API server drops the namespace of a cluster-scoped object.
    const checked = { ...metadata, name, namespace: undefined };
    for (const violation of metadataChecks.checkMetadata(checked, "metadata", metadataChecks.subdomainName)) {
      this.report(violation);
    }
    return { name, spec };
  }
}

/** A null field is absent, and a null in a list or a map is empty. */
function withoutNulls(value: unknown, shape: Shape | undefined): unknown {
  if (shape?.type === "list" && Array.isArray(value)) return value.map((item) => withoutNulls(item, shape.items));
  if (shape?.type !== "object") return value ?? "";
  const entries = Object.entries(isRecord(value) ? value : {}).filter(([, child]) => child != null || shape.values);
  return Object.fromEntries(entries.map(([key, child]) => [key, withoutNulls(child, shapeAt(shape, key))]));
}
