import {
  type AdmissionRequest,
  type DocumentFormat,
  type Finding,
  InputError,
  isCustomResourceDefinition,
  type KubeObject,
  type Match,
  type Plugin,
} from "@pratique/core";
import { type DefinitionOptions, examineDefinition, lintCustomResourceDefinition } from "../definition/lint.js";
import type { Definition } from "../definition/read.js";
import { describeViolation, type ValidationResult, type Violation } from "../violations.js";
import { deprecation } from "./deprecation.js";
import { ResourceVersion, type Write } from "./resource-version.js";

/** CustomResourceDefinitions, as documents that a loader turns into plugins. */
export const customResourceFormat = (options?: DefinitionOptions): DocumentFormat => ({
  accepts: isCustomResourceDefinition,
  compile: (documents) => documents.map(({ object, source }) => customResourcePlugin(object, source, options)),
  lint: ({ object }) => lintCustomResourceDefinition(object, options).problems,
});

/**
 * Prunes, defaults and validates a CRD's resources as the API server does. Throws an `InputError`, in which each line
 * starts with `source`, for a CRD that the API server would refuse.
 */
export function customResourcePlugin(
  crd: KubeObject,
  source = "the CustomResourceDefinition",
  options?: DefinitionOptions,
): Plugin {
  const { definition, problems } = examineDefinition(crd, options);
  const errors = problems.filter(({ severity }) => severity === "error");
  if (!definition || errors.length > 0) {
    throw new InputError(errors.map((error) => `${source}: ${describeViolation(error)}`).join("\n"));
  }

  const { group, names } = definition.spec;
  const name = `${names.plural}.${group}`;
  const versions = servedVersions(definition);
  const match: Match = {
    kindRule: {
      group,
      kind: names.kind,
      resource: names.plural,
      subresources: ["", "status"],
      operations: ["CREATE", "UPDATE"],
    },
  };
  const unserved = ({ kind }: AdmissionRequest): Finding[] => {
    const message = `apiVersion: ${name} does not serve ${kind.version}, only: ${[...versions.keys()].join(", ") || "none"}`;
    return [{ action: "deny", code: 404, field: "apiVersion", message }];
  };

  return {
    name: `CustomResourceDefinition/${name}`,
    mutators: [
      {
        name,
        match,
        exempts: "nothing",
        builtIn: true,
        first: true,
        mutate({ object }, request) {
          const version = versions.get(request.kind.version);
          if (!version) return unserved(request);
          return [...deprecation(definition, request), ...decodingFindings(version.normalize(object))];
        },
      },
      {
        id: `CustomResourceDefinition/${name}/mutate/after-others`,
        name,
        match,
        exempts: "nothing",
        builtIn: true,
        last: true,
        mutate(draft, request) {
          const version = versions.get(request.kind.version);
          if (!version) return unserved(request);
          const findings = decodingFindings(version.normalize(draft.object));
          draft.object = version.asStored(writeOf(request, draft.object));
          return findings;
        },
      },
    ],
    validators: [
      {
        name,
        match,
        exempts: "nothing",
        builtIn: true,
        first: true,
        validate(request, { trace }) {
          const version = versions.get(request.kind.version);
          if (!version) return unserved(request);
          const { violations, warnings } = version.validate(writeOf(request, request.object ?? {}), trace);
          return [
            ...violations.map((one) => finding("deny", one, 422)),
            ...warnings.map((one) => finding("warn", one)),
          ];
        },
      },
    ],
  };
}

function servedVersions({ versions }: Definition): Map<string, ResourceVersion> {
  return new Map(
    versions.flatMap(({ name, served, root, subresources }) =>
      served && root ? [[name, new ResourceVersion(root, subresources)] as const] : [],
    ),
  );
}

function writeOf({ oldObject, subResource }: AdmissionRequest, object: KubeObject): Write {
  return { object, old: oldObject ?? undefined, isStatus: subResource === "status" };
}

function finding(action: Finding["action"], violation: Violation, code?: number): Finding {
  return {
    action,
    message: describeViolation(violation),
    ...(violation.path && { field: violation.path }),
    ...(code && { code }),
  };
}

function decodingFindings({ violations, warnings }: ValidationResult): Finding[] {
  return [
    ...violations.map((violation) => finding("deny", violation, 400)),
    ...warnings.map(({ path, message }): Finding => ({ action: "warn", message, field: path })),
  ];
}
