import type { Program } from "@pratique/cel";
import { readAnnotations, type ValidatingSpec } from "@pratique/cel-policy";
import { type ClusterNeed, isRecord, kindOf, recordOf } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { confineNeed } from "../../confinement.js";
import { refusalOf } from "../../environment.js";
import type { Document, Kind } from "../../kind.js";
import { type CommonSpec, type Policy, readCommon } from "../../policy.js";
import { admissionFields, FLAG, list, nativeFields, struct, TEXT, type Toggle, toggle } from "../../shapes.js";
import { namedByKind, namedByRules, type NamedKind, needsOn, READ } from "../needs.js";
import { ObjectKinds, type Origin } from "../object-kinds.js";
import { compileWork } from "../policy.js";
import { generate } from "./evaluate.js";
import { generationUse } from "./generator.js";
import { readTemplate, type Template } from "./template.js";

interface GeneratingSpec extends CommonSpec, Pick<ValidatingSpec, "auditAnnotations"> {
  generate?: { expression?: string; template?: { value?: string; interpolate?: string } }[];
  useServerSideApply?: boolean;
  evaluation?: CommonSpec["evaluation"] &
    Partial<Record<"synchronize" | "generateExisting" | "orphanDownstreamOnPolicyDelete", Toggle>> & {
      skipBackgroundRequests?: boolean;
    };
}

export interface GeneratingPolicy extends Policy {
  entries: readonly (Program | Template)[];
  /** Those that its text names. */
  outputKinds: readonly NamedKind[];
  synchronizes: boolean;
  generatesExisting: boolean;
  orphansOutputs: boolean;
  skipsOwnWrites: boolean;
  useServerSideApply: boolean;
}

const RBAC = "rbac.authorization.k8s.io";

export const generatingPolicy: Kind<GeneratingSpec> = {
  mixedLiterals: true,
  fields: () => ({
    ...admissionFields({
      synchronize: toggle(),
      generateExisting: toggle(),
      orphanDownstreamOnPolicyDelete: toggle(),
      skipBackgroundRequests: FLAG,
    }),
    ...nativeFields("auditAnnotations"),
    generate: list(struct({ expression: TEXT, template: struct({ value: TEXT, interpolate: TEXT }) })),
    useServerSideApply: FLAG,
  }),
  read(document) {
    const { name, spec, object, readContext } = document;
    const common = readCommon(document, { explain: (source) => explain(source, document) });
    const entries = readEntries(document, common);
    readAnnotations(name, spec, common.compiler, readContext);
    const origins = originsOf(entries, new ObjectKinds(common));
    const outputKinds = origins.filter((origin) => origin !== undefined);
    if (origins.includes(undefined) && readContext.errors.length === 0) {
      const message = "the apiVersion and kind of an object that it generates are not written out";
      if (common.namespace !== undefined) readContext.report(violations.forbidden("spec.generate", message));
      else
        readContext.warnings.push({ path: "spec.generate", message: `${message}, so grant the rights to it yourself` });
    }

    const { evaluation = {} } = spec;
    const policy: GeneratingPolicy = {
      ...common,
      entries,
      outputKinds,
      synchronizes: evaluation.synchronize?.enabled === true,
      generatesExisting: evaluation.generateExisting?.enabled === true,
      orphansOutputs: evaluation.orphanDownstreamOnPolicyDelete?.enabled === true,
      skipsOwnWrites: evaluation.skipBackgroundRequests !== false,
      useServerSideApply: spec.useServerSideApply === true,
    };
    const isOff = !policy.evaluation.admission && !policy.generatesExisting;
    return compileWork(policy, object, {
      action: "generate",
      hasTriggers: policy.evaluation.admission,
      needs: [...needsOf(policy), ...grantingNeeds(document, outputKinds)],
      plan: async (request, surroundings) =>
        isOff
          ? { skipped: "admission and generateExisting are both off", changes: [] }
          : generate(policy, request, surroundings),
      run: async (setting) => (await import("./controller.js")).runGenerating(policy, setting),
    });
  },
};

/** An entry may call `generator.Apply`, so that call must not be blamed for its other errors. */
function explain(
  source: string,
  { spec, namespace, readContext: { environment } }: Document<GeneratingSpec>,
): string | undefined {
  const isEntry = spec.generate?.some(({ expression }) => expression?.trim() === source.trim());
  const { libraries = [] } = isEntry ? generationUse(namespace) : {};
  return refusalOf(source, environment.extend(...libraries), namespace !== undefined);
}

function readEntries(
  { spec, readContext }: Document<GeneratingSpec>,
  { compiler, namespace }: Policy,
): (Program | Template)[] {
  readContext.report(!spec.generate?.length && violations.required("spec.generate", "give at least one entry"));
  const use = generationUse(namespace);
  return (spec.generate ?? []).flatMap(({ expression, template }, i) => {
    const path = `spec.generate[${i}]`;
    if (template && !expression) return readTemplate(template, `${path}.template`, compiler, readContext);
    if (expression && !template) return compiler.compile(use, expression, `${path}.expression`) ?? [];
    readContext.report(violations.invalid(path, undefined, "must have either an expression or a template"));
    return [];
  });
}

function originsOf(entries: readonly (Program | Template)[], kinds: ObjectKinds): Origin[] {
  const origins: Origin[] = [];
  for (const entry of entries) {
    if ("documents" in entry) origins.push(...entry.documents.flatMap((one) => originsInTemplate(one, entry, kinds)));
    else {
      kinds.walk(entry.root, (expr, locals) => {
        const objects = expr.kind === "call" && /^generator\.apply$/i.test(expr.name) ? expr.args.at(-1) : undefined;
        if (objects) origins.push(...kinds.of(objects, locals));
      });
    }
  }
  return origins;
}

function originsInTemplate(node: unknown, template: Template, kinds: ObjectKinds): Origin[] {
  const [whole] = typeof node === "string" ? (template.strings.get(node) ?? []) : [];
  if (typeof whole === "object") return kinds.of(whole.root);
  if (!isRecord(node)) return [undefined];
  if (node.items) return [node.items].flat().flatMap((item) => originsInTemplate(item, template, kinds));
  const fixed = (value: unknown): string | undefined =>
    typeof value === "string" && !template.strings.has(value) ? value : undefined;
  if (!fixed(node.apiVersion) || !fixed(node.kind)) return [undefined];
  const { kind, name } = recordOf(node.roleRef);
  return [{ ...namedByKind(kindOf(node)), role: { kind: fixed(kind), name: fixed(name) } }];
}

function needsOf({
  constraints,
  outputKinds,
  synchronizes,
  useServerSideApply,
  namespace,
}: GeneratingPolicy): ClusterNeed[] {
  const changing = useServerSideApply ? "patch" : "update";
  const verbs = synchronizes
    ? [...READ, "create", changing, "delete"]
    : ["get", "create", ...(useServerSideApply ? [changing] : [])];
  return [...needsOn(namedByRules(constraints), READ, namespace), ...needsOn(outputKinds, verbs, namespace)];
}

/** The API server lets nobody hand out rights that they lack. A role that the text names can be allowed by name. */
function grantingNeeds(
  { namespace, readContext }: Document<unknown>,
  origins: readonly NonNullable<Origin>[],
): ClusterNeed[] {
  return origins.flatMap(({ kind, role }) => {
    if (kind.group !== RBAC) return [];
    if (role?.kind && role.name) {
      const need = {
        ...namedByKind({ group: RBAC, version: "v1", kind: role.kind }),
        verbs: ["bind"],
        resourceNames: [role.name],
      };
      return confineNeed(namespace, need);
    }
    const verb = kind.kind.endsWith("Binding") ? "bind" : "escalate";
    const message = `to generate a ${kind.kind}, Pratique must have the rights that it gives, or the verb ${verb}; grant that yourself`;
    readContext.warnings.push({ path: "spec.generate", message });
    return [];
  });
}
