import {
  dottedName,
  type Environment,
  type Expr,
  kubernetesEnvironment,
  type Library,
  uniformLiteralsLibrary,
  walk,
} from "@pratique/cel";
import { type ClusterNeed, getOwn, stringifyJson } from "@pratique/core";
import { LIBRARIES } from "./libraries.js";
import type { Policy } from "./policy.js";

/** Functions that Kyverno has and Kubernetes has not. One that reads the cluster or waits calls `runningScope()`. */
export interface FunctionLibrary extends Library {
  /** What a namespaced policy gets instead. */
  confined?: Library;
  /** What the calls in `policy.programs` take of the cluster. `warn` is for a right that cannot be derived. */
  needs?(policy: Policy, warn: (path: string, message: string) => void): ClusterNeed[];
}

export function librariesFor(spec: unknown): Promise<FunctionLibrary[]> {
  const text = stringifyJson(spec ?? null);
  return Promise.all(LIBRARIES.filter(([pattern]) => pattern.test(text)).map(([, load]) => load()));
}

/** Kyverno brings its own CEL, whatever the cluster's version is. */
export function kyvernoEnvironment(
  libraries: readonly FunctionLibrary[],
  { isConfined, mixedLiterals }: { isConfined: boolean; mixedLiterals?: boolean },
): Environment {
  const own = libraries.map((library) => (isConfined ? (library.confined ?? library) : library));
  const environment = kubernetesEnvironment({ stored: true }).extend(...own);
  return mixedLiterals ? environment.withoutChecksOf(uniformLiteralsLibrary) : environment;
}

/** Later releases of Kyverno take any types in `x.orValue(y)`, and give `dyn`. Earlier ones keep the types, as Kubernetes does. */
export const UNTYPED_OR_VALUE: Library = {
  macros: [
    {
      name: "orValue",
      isMethod: true,
      arity: 1,
      expand: (nodes, target, other) => nodes.method(nodes.call("dyn", target), "orValue", nodes.call("dyn", other)),
    },
  ],
};

const REFUSED: Record<string, string> = {
  http: "a policy may make no HTTP calls; keep the data in a ConfigMap and read it with resource.Get, or write a TypeScript action",
  globalContext: "there is no GlobalContextEntry; read the objects with resource.Get or resource.List",
  proto: "objects are JSON, which has no extension fields",
  generator: "only a GeneratingPolicy's generate[].expression may create objects",
};

function namesNamespace({ name, args }: Extract<Expr, { kind: "call" }>): boolean {
  const [, , third] = args;
  const isText = third?.kind === "literal" && typeof third.value === "string";
  return /^(get|list)$/i.test(name) && (args.length === 4 || (isText && /^list$/i.test(name)));
}

/** Why an expression that does not compile calls something that is left out on purpose, if it does. */
export function refusalOf(source: string, environment: Environment, isConfined: boolean): string | undefined {
  const locals = new Set<string>();
  let refusal: string | undefined;
  walk(environment.parse(source), (expr) => {
    if (expr.kind === "loop") for (const variable of expr.variables) locals.add(variable);
    if (expr.kind === "binding") locals.add(expr.name);
    if (expr.kind !== "call" || !expr.target) return;
    const receiver = dottedName(expr.target) ?? "";
    if (isConfined && receiver === "resource" && !locals.has(receiver) && namesNamespace(expr))
      refusal ??= `resource.${expr.name} takes no namespace in a namespaced policy, which reads only its own; leave that argument out`;
    const reason = locals.has(receiver) ? undefined : getOwn(REFUSED, receiver);
    if (reason && !environment.declares(`${receiver}.${expr.name}`))
      refusal ??= `${receiver}.${expr.name} is not supported: ${reason}`;
  });
  return refusal;
}
