import {
  AUTHORIZER_VARIABLES,
  BOOL,
  CompileError,
  DYN,
  type Environment,
  JSON_PATCH,
  type Library,
  listOf,
  mapOf,
  mutationLibrary,
  NULL,
  OBJECT,
  objectType,
  type Program,
  STRING,
  type Type,
  walk,
} from "@pratique/cel";
import { type Violation, violations } from "@pratique/schema/fields";
import type { ReadContext } from "../documents/read-context.js";
import { ADMISSION_VARIABLES, VARIABLES_TYPE_NAME } from "./declarations.js";

/** What an expression is for: the types that it may have, and what it may use. Make each one once. */
export interface Use {
  resultTypes?: readonly Type[];
  libraries?: readonly Library[];
  /** Whether it may read `authorizer`. */
  authorizes?: boolean;
  /** The API server's words for an expression that is missing. */
  missing?: string;
}

const NOT_SPECIFIED = "expression is not specified";

const USES = {
  condition: { resultTypes: [BOOL], authorizes: true },
  variable: { authorizes: true, missing: NOT_SPECIFIED },
  validation: { resultTypes: [BOOL], authorizes: true, missing: NOT_SPECIFIED },
  message: { resultTypes: [STRING] },
  annotation: { resultTypes: [STRING, NULL], authorizes: true, missing: "valueExpression is not specified" },
  ApplyConfiguration: { resultTypes: [OBJECT], authorizes: true, libraries: [mutationLibrary] },
  JSONPatch: { resultTypes: [listOf(JSON_PATCH)], authorizes: true, libraries: [mutationLibrary] },
} satisfies Record<string, Use>;

/** A longer expression is not repeated in its error, which shows the faulty line anyway. */
const MAX_QUOTED_LENGTH = 1024;

export interface CompilerOptions {
  hasParams: boolean;
  /** Variables keep a type such as a quantity or an optional, which the API server turns into `dyn`. */
  exactVariables?: boolean;
  conditionsReadVariables?: boolean;
  /** A condition's name may be any text, and need not be unique. */
  anyConditionNames?: boolean;
  withoutAuthorizer?: boolean;
  /** More for expressions to read, or other types for the usual names. */
  declarations?: Readonly<Record<string, Type>>;
  /** An expression that fails its checks is tried once more with this added. */
  fallback?: Library;
  /** A better reason why an expression fails its checks, if there is one. */
  explain?: (source: string) => string | undefined;
}

/** Compiles the expressions of one policy, in order, and reports those that fail. */
export class PolicyCompiler {
  readonly variables = new Map<string, Program>();
  /** All that has been compiled, by the path of its field. */
  readonly programs = new Map<string, Program>();
  readonly reads = new Set<string>();
  readonly #variableTypes = new Map<string, Type>();
  readonly #environments = new Map<Use, Environment>();

  constructor(
    private readonly readContext: ReadContext,
    readonly options: CompilerOptions,
  ) {}

  /** Adds to `variables`, for the expressions that are compiled afterwards. */
  define(name: string, source: string | undefined, path: string): void {
    const program = this.compile("variable", source, path);
    const type = program?.resultType ?? DYN;
    this.#variableTypes.set(name, this.options.exactVariables ? type : plainType(type));
    if (program) this.variables.set(name, program);
  }

  compile(purpose: keyof typeof USES | Use, source: string | undefined, path: string): Program | undefined {
    const use: Use = typeof purpose === "string" ? USES[purpose] : purpose;
    const { resultTypes, missing } = use;
    if (!source?.trim()) {
      this.readContext.report(violations.required(path, missing));
      return undefined;
    }
    try {
      const program = compileIn(this.#environmentFor(use), source, resultTypes, this.options.fallback);
      for (const name of namesReadBy(program)) this.reads.add(name);
      this.programs.set(path, program);
      return program;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      const reason = error.stage === "check" ? this.options.explain?.(source) : undefined;
      this.readContext.report(reason ? violations.forbidden(path, reason) : violationOf(error, source, path));
      return undefined;
    }
  }

  #environmentFor(use: Use): Environment {
    let environment = this.#environments.get(use);
    if (!environment) {
      const { hasParams, withoutAuthorizer, conditionsReadVariables, declarations } = this.options;
      const own = objectType(VARIABLES_TYPE_NAME, (name) => this.#variableTypes.get(name));
      const variables = {
        ...ADMISSION_VARIABLES,
        ...(hasParams && { params: DYN }),
        ...(use.authorizes && !withoutAuthorizer && AUTHORIZER_VARIABLES),
        ...((use !== USES.condition || conditionsReadVariables) && { variables: own }),
        ...declarations,
      };
      environment = this.readContext.environment.extend({ variables }, ...(use.libraries ?? []));
      this.#environments.set(use, environment);
    }
    return environment;
  }
}

function compileIn(
  environment: Environment,
  source: string,
  resultTypes: Use["resultTypes"],
  fallback?: Library,
): Program {
  try {
    return environment.compile(source, { resultTypes });
  } catch (error) {
    if (!fallback || !(error instanceof CompileError) || error.stage !== "check") throw error;
    return environment.extend(fallback).compile(source, { resultTypes });
  }
}

/** The variables that a program mentions. `authorizer.requestResource` counts as `authorizer`. */
export function namesReadBy({ root }: Program): Set<string> {
  const names = new Set<string>();
  walk(root, (expr) => {
    if (expr.kind === "identifier") names.add(expr.name);
    else if (expr.kind === "select" && expr.resolvedName) names.add(expr.resolvedName.replace(/\..*/, ""));
  });
  return names;
}

function plainType(type: Type): Type {
  if (type.kind === "list") return listOf(plainType(type.parameter(0)));
  if (type.kind === "map") return mapOf(plainType(type.parameter(0)), plainType(type.parameter(1)));
  return type.kind === "object" || type.kind === "opaque" || type.kind === "type" ? DYN : type;
}

function violationOf({ stage, message }: CompileError, source: string, path: string): Violation {
  if (stage === "program") return { path, message: `Internal error: program instantiation failed: ${message}` };
  const quoted = source.length > MAX_QUOTED_LENGTH ? undefined : source;
  return violations.invalid(path, quoted, stage === "result" ? message : `compilation failed: ${message}`);
}
