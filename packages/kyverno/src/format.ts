import { Definitions, titleOf } from "@pratique/cel-policy";
import { type DocumentFormat, InputError, type Problem } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import type { Compiled, KyvernoOptions } from "./kind.js";
import { readDocument } from "./read.js";

/** Kyverno's kinds. It also accepts those that it cannot run, to refuse them with advice. */
export function kyvernoFormat(options: KyvernoOptions = {}): DocumentFormat {
  return {
    accepts: ({ apiVersion = "" }) => /^(policies\.)?kyverno\.io\//.test(apiVersion),
    async lint({ object }) {
      const { errors, warnings, compiled } = await readDocument(object);
      return [
        ...errors.map(({ path, message }): Problem => ({ severity: "error", path, message })),
        ...[...warnings, ...(compiled?.lint?.() ?? [])].map(({ path, message }): Problem => ({
          severity: "warning",
          path,
          message,
        })),
      ];
    },
    async compile(documents, context) {
      const loaded = new Map<string | undefined, { source: string; title: string; compiled: Compiled }>();
      const definitions = new Definitions(context.allDocuments);
      const faults: string[] = [];
      for (const document of documents) {
        const { compiled, id, errors, warnings } = await readDocument(document.object, definitions.given);
        const title = titleOf(document);
        for (const warning of warnings) context.notice(`${title}: ${violations.describeViolation(warning)}`);
        for (const error of errors) faults.push(`${title}: ${violations.describeViolation(error)}`);
        const other = loaded.get(id);
        if (other) faults.push(`${title}: the name is taken already in ${other.source}`);
        else if (compiled) loaded.set(id, { source: document.source, title, compiled });
      }
      if (faults.length > 0) throw new InputError(faults.join("\n"));

      return [...loaded.values()].flatMap(({ title, compiled }) =>
        compiled.toPlugins({ ...context, options, title, definitions }),
      );
    },
  };
}
