import { type DocumentFormat, InputError, type Problem, type SourceDocument } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { type Loaded, toPlugins } from "./plugins.js";
import { isCelPolicyDocument, readDocument } from "./read.js";

export interface CelPolicyOptions {
  /** The API server whose verdicts are wanted, such as `1.34`. Expressions get what it allows in a new policy. */
  kubernetesVersion?: string;
}

/** ValidatingAdmissionPolicies, MutatingAdmissionPolicies and their bindings. */
export function celPolicyFormat({ kubernetesVersion }: CelPolicyOptions = {}): DocumentFormat {
  return {
    accepts: isCelPolicyDocument,
    lint({ object }) {
      const { errors, warnings } = readDocument(object, kubernetesVersion);
      return [
        ...errors.map(({ path, message }): Problem => ({ severity: "error", path, message })),
        ...warnings.map(({ path, message }): Problem => ({ severity: "warning", path, message })),
      ];
    },
    compile(documents, context) {
      const loaded: Loaded[] = [];
      const faults: string[] = [];
      for (const document of documents) {
        const { value, errors, warnings } = readDocument(document.object, kubernetesVersion);
        const title = titleOf(document);
        for (const warning of warnings) context.notice(`${title}: ${violations.describeViolation(warning)}`);
        for (const error of errors) faults.push(`${title}: ${violations.describeViolation(error)}`);
        if (value) loaded.push({ source: document.source, title, value });
      }
      if (faults.length > 0) throw new InputError(faults.join("\n"));
      return toPlugins(loaded, context, kubernetesVersion);
    },
  };
}

/** The source, the kind and the name. */
export function titleOf({ source, object: { kind, metadata } }: SourceDocument): string {
  return typeof metadata?.name === "string" ? `${source}: ${kind} ${metadata.name}` : `${source}: ${kind}`;
}
