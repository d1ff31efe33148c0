import { dottedName, type Environment, walk } from "@pratique/cel";
import { builtInShape, type Field, type ObjectShape, type Shape, violations } from "@pratique/schema";
import { readActions } from "../documents/bindings.js";
import type { Reader } from "../documents/read-context.js";
import { readValidations, type ValidatingSpec } from "../documents/validating-policy.js";
import { PolicyCompiler } from "../expressions/compiler.js";
import { ADMISSION_VARIABLES } from "../expressions/declarations.js";
import type { KyvernoPolicy } from "../model.js";
import { readControllers } from "./autogen.js";

interface KyvernoSpec extends ValidatingSpec {
  validationActions?: string[];
  autogen?: { podControllers?: { controllers?: string[] } };
  evaluation?: { mode?: string; admission?: { enabled?: boolean }; background?: { enabled?: boolean } };
}

export const readKyvernoPolicy: Reader<KyvernoSpec, KyvernoPolicy> = (name, spec, readContext) => {
  const { validationActions = [], autogen, evaluation } = spec;
  const explain = (source: string): string | undefined => unsupportedIn(source, readContext.environment);
  const compiler = new PolicyCompiler(readContext, { hasParams: false, exactVariables: true, explain });
  const policy = readValidations(name, spec, compiler, readContext);

  const mode = evaluation?.mode;
  readContext.report(
    !!mode && mode !== "Kubernetes" && violations.unsupported("spec.evaluation.mode", mode, ["Kubernetes"]),
  );
  const admission = evaluation?.admission?.enabled !== false;
  const background = evaluation?.background?.enabled !== false;
  if (!admission && !background) {
    const message = "admission and background are both off, so the policy judges nothing";
    readContext.warnings.push({ path: "spec.evaluation", message });
  }
  return {
    kind: "ValidatingPolicy",
    ...policy,
    actions: readActions(validationActions.length > 0 ? validationActions : ["Deny"], readContext),
    controllers: readControllers(policy.constraints, autogen?.podControllers?.controllers, readContext),
    evaluation: { admission, background },
    followsKyverno: true,
  };
};

/** The names under which Kyverno has functions that Kubernetes has not. */
const KYVERNO_NAMES =
  /^(base64|cel|exceptions|globalContext|globalcontext|gzip|hash|http|image|imageData|json|math|parseServiceAccount|proto|random|resource|time|transform|user|x509|yaml)$/;

function unsupportedIn(source: string, environment: Environment): string | undefined {
  const found = new Set<string>();
  const locals = new Set(Object.keys(ADMISSION_VARIABLES));
  walk(environment.parse(source), (expr) => {
    if (expr.kind === "loop") for (const variable of expr.variables) locals.add(variable);
    if (expr.kind === "binding") locals.add(expr.name);
    const receiver = expr.kind === "call" && expr.target ? dottedName(expr.target) : undefined;
    const name =
      expr.kind !== "call" ? dottedName(expr) : expr.target ? receiver && `${receiver}.${expr.name}` : expr.name;
    const [head = ""] = name?.split(".") ?? [];
    const isPart = [...found].some((whole) => whole.startsWith(`${name ?? ""}.`));
    if (name && KYVERNO_NAMES.test(head) && !locals.has(head) && !isPart) found.add(name);
  });
  if (found.size === 0) return undefined;
  return `${[...found].join(", ")} ${found.size === 1 ? "is" : "are"} not supported: a policy can use only Kubernetes' own CEL libraries`;
}

function struct(fields: Record<string, Shape>, inherited: Iterable<[string, Field]> = []): ObjectShape {
  const own = Object.entries(fields).map(([name, shape]): [string, Field] => [name, { shape }]);
  return { type: "object", atomic: false, fields: new Map([...inherited, ...own]) };
}

/** A ValidatingAdmissionPolicy with no params, and with the settings of Kyverno. */
export function kyvernoPolicyShape(): ObjectShape {
  const base = builtInShape({
    group: "admissionregistration.k8s.io",
    version: "v1",
    kind: "ValidatingAdmissionPolicy",
  });
  const baseSpec = base?.fields.get("spec")?.shape as ObjectShape;
  const strings: Shape = { type: "list", items: { type: "string" }, listType: "atomic", keys: [] };
  const toggle = struct({ enabled: { type: "boolean" } });
  const own = {
    validationActions: strings,
    autogen: struct({ podControllers: struct({ controllers: strings }), validatingAdmissionPolicy: toggle }),
    evaluation: struct({ mode: { type: "string" }, admission: toggle, background: toggle }),
    webhookConfiguration: struct({ timeoutSeconds: { type: "integer" } }),
  };
  const spec = struct(
    own,
    [...baseSpec.fields].filter(([name]) => name !== "paramKind"),
  );
  return struct({ spec, status: { type: "any", atomic: false } }, base?.fields);
}
