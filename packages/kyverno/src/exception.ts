import type { NamedExpression } from "@pratique/cel-policy";
import { type KubeObject, listOf, NAMESPACE_KIND, onAbort, type Plugin, recordOf, systemClock } from "@pratique/core";
import { type CompiledException, ExceptionIndex, expiryProblems, parseTime, trackExpiry } from "@pratique/exceptions";
import { violations } from "@pratique/schema/fields";
import type { Document, Kind } from "./kind.js";
import { KINDS } from "./kinds.js";
import { type Policy, readCommon } from "./policy.js";
import { withScope } from "./scope.js";
import { ANYTHING, list, nativeFields, struct, TEXT } from "./shapes.js";

interface ExceptionSpec {
  policyRefs?: { kind?: string; name?: string }[];
  matchConditions?: NamedExpression[];
  images?: string[];
  allowedValues?: string[];
  reportResult?: string;
  expiresAt?: string;
  evaluationMode?: string;
}

const PRIORITY = "polex.kyverno.io/priority";

export const policyException: Kind<ExceptionSpec> = {
  namespaced: true,
  fields: () => ({
    ...nativeFields("matchConditions"),
    policyRefs: list(struct({ kind: TEXT, name: TEXT })),
    images: list(TEXT),
    allowedValues: list(TEXT),
    reportResult: TEXT,
    expiresAt: TEXT,
    evaluationMode: TEXT,
    properties: ANYTHING,
  }),
  read(document) {
    const policy = readExpressions(document);
    const { signal } = new AbortController();
    const exception: CompiledException = {
      ...outlineOf({ ...document.object, metadata: { ...document.object.metadata, namespace: document.namespace } }),
      conditions: policy.conditions.map(({ source }) => source),
      test: (request, cluster) =>
        withScope(policy, { request, context: { cluster, signal } }, (scope) => scope.test(policy.conditions)),
    };
    if (!Number.isNaN(exception.expiresAt))
      document.readContext.warnings.push(...expiryProblems(exception, systemClock.now()));
    return {
      exception,
      policies: [policy],
      toPlugins({ allDocuments, title }) {
        const earlier = loadedWith.get(allDocuments);
        const all = earlier ?? [];
        const needs = [
          ...policy.functionNeeds,
          ...(policy.reads.has("namespaceObject") ? [{ kind: NAMESPACE_KIND, cached: true }] : []),
        ];
        all.push({ ...exception, needs, source: title.replace(/: PolicyException \S*$/, "") });
        loadedWith.set(allDocuments, all);
        return earlier ? [] : [pluginOf(all)];
      },
    };
  },
};

/** The exceptions of one load share a plugin, so that a request asks once and not each of them. */
const loadedWith = new WeakMap<object, CompiledException[]>();

function pluginOf(all: readonly CompiledException[]): Plugin {
  let index: ExceptionIndex | undefined;
  return {
    name: "kyverno/exceptions",
    get exceptions() {
      return (index ??= new ExceptionIndex(all));
    },
    get needs() {
      return all.flatMap(({ needs }) => needs);
    },
    start(host) {
      for (const exception of all) onAbort(host.signal, trackExpiry(exception, "file", host));
    },
  };
}

/** Whether `KIND/NAME` is the policy with this id, in whichever namespace, or one that autogen made of it. */
function refersTo(reference: string, { id }: { id: string }): boolean {
  const [kind = "", first, second] = id.split("/");
  return reference === `${kind}/${(kind.startsWith("Namespaced") ? second : first) ?? ""}`;
}

/** All of an exception but its conditions. The document need not be valid. */
export function outlineOf({ metadata = {}, spec }: KubeObject): CompiledException {
  const { policyRefs, images, allowedValues, expiresAt, reportResult } = recordOf(spec);
  const allowances = { allowedImages: listOf(images).map(String), allowedValues: listOf(allowedValues).map(String) };
  return {
    name: `${metadata.namespace ?? ""}/${metadata.name ?? ""}`,
    policies: listOf(policyRefs)
      .map(recordOf)
      .map(({ kind, name }) => `${String(kind)}/${String(name)}`),
    refersTo,
    action: "Skip",
    reason: "a PolicyException in Kyverno's format",
    expiresAt: typeof expiresAt === "string" ? parseTime(expiresAt) : undefined,
    priority: Number(metadata.labels?.[PRIORITY]) || 0,
    reportsPass: reportResult === "pass",
    allowances: Object.values(allowances).flat().length > 0 ? allowances : undefined,
    match: {},
    conditions: [],
    requirements: [],
    needs: [],
  };
}

function readExpressions(document: Document<ExceptionSpec>): Policy {
  const { spec, readContext } = document;
  const { policyRefs = [], matchConditions, expiresAt } = spec;
  const kinds = Object.keys(KINDS)
    .filter((kind) => kind !== "PolicyException")
    .flatMap((kind) => [kind, `Namespaced${kind}`]);
  readContext.report(policyRefs.length === 0 && violations.required("spec.policyRefs", "name at least one policy"));
  policyRefs.forEach(({ kind = "", name }, i) => {
    readContext.checkChoice(`spec.policyRefs[${i}].kind`, kind, kinds);
    readContext.report(!name && violations.required(`spec.policyRefs[${i}].name`));
  });
  readContext.checkChoice("spec.reportResult", spec.reportResult, ["skip", "pass"]);
  if (expiresAt !== undefined && Number.isNaN(parseTime(expiresAt)))
    readContext.report(
      violations.invalid(
        "spec.expiresAt",
        expiresAt,
        "must be a date, a time and a zone, such as 2027-03-01T00:00:00Z",
      ),
    );
  // Its own namespace does not limit what it excuses, or reads.
  const rule = { apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"] } as const;
  return readCommon({
    ...document,
    namespace: undefined,
    spec: { matchConstraints: { resourceRules: [rule] }, matchConditions },
  });
}
