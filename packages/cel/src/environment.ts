import { check, type Declarations } from "./check/checker.js";
import { CompileError } from "./compile-error.js";
import type { Library, Overload } from "./library.js";
import { LimitExceeded, metered } from "./meter.js";
import { Program } from "./program.js";
import type { Expr } from "./syntax/ast.js";
import { macroKey } from "./syntax/macros.js";
import { parse, type Dialect } from "./syntax/parser.js";
import { DYN, type Type } from "./values/types.js";

export interface CompileOptions {
  /** The expression must be of exactly one of these types. `dyn` is not `bool`. */
  resultTypes?: readonly Type[];
}

type Language = Declarations & Dialect & { validators: NonNullable<Library["validate"]>[] };

const NOTHING: Language = {
  variables: new Map(),
  functions: new Map(),
  macros: new Map(),
  validators: [],
  findType: () => undefined,
  optionalSyntax: false,
  reservedFieldNames: false,
};

/** The variables, functions and macros that expressions may use. Immutable. */
export class Environment {
  readonly #language: Language;

  private constructor(language: Language) {
    this.#language = language;
  }

  /** One with no functions at all, not even the operators. */
  static empty(reservedFieldNames: boolean): Environment {
    return new Environment({ ...NOTHING, reservedFieldNames });
  }

  /** A new environment with more in it. Adding only variables is cheap. */
  extend(...libraries: Library[]): Environment {
    const base = this.#language;
    const variables = libraries.flatMap((library) => Object.entries(library.variables ?? {}));
    const macros = libraries
      .flatMap((library) => library.macros ?? [])
      .map((macro) => [macroKey(macro.name, macro.isMethod, macro.arity), macro] as const);
    const functions = withOverloads(
      base.functions,
      libraries.flatMap((library) => library.overloads ?? []),
    );
    const finders = libraries.flatMap((library) => library.findType ?? []);
    return new Environment({
      variables: new Map([...base.variables, ...variables]),
      functions,
      macros: macros.length === 0 ? base.macros : new Map([...base.macros, ...macros]),
      validators: [...base.validators, ...libraries.flatMap((library) => library.validate ?? [])],
      findType: (name) => finders.reduce((found, find) => found ?? find(name), base.findType(name)),
      optionalSyntax: functions.has("_[?_]"),
      reservedFieldNames: base.reservedFieldNames,
    });
  }

  /** A new environment that lets pass what this library's `validate` refuses. */
  withoutChecksOf({ validate }: Library): Environment {
    return new Environment({
      ...this.#language,
      validators: this.#language.validators.filter((one) => one !== validate),
    });
  }

  /** Whether it has a function of that name. */
  declares(name: string): boolean {
    return this.#language.functions.has(name);
  }

  /** The tree alone, with macros expanded but nothing checked. Throws a `CompileError`. */
  parse(source: string): Expr {
    return parse(source, this.#language);
  }

  /** Throws a `CompileError`. */
  compile(source: string, options: CompileOptions = {}): Program {
    try {
      const root = this.parse(source);
      return metered(() => this.#compile(source, root, options));
    } catch (error) {
      if (!(error instanceof LimitExceeded)) throw error;
      throw new CompileError("check", [{ message: "expression is too complex to compile" }], source);
    }
  }

  #compile(source: string, root: Expr, { resultTypes }: CompileOptions): Program {
    const { nodes, issues } = check(root, this.#language);
    if (issues.length === 0) {
      for (const validate of this.#language.validators)
        validate(nodes, ({ at }, message) => issues.push({ message, at }));
    }
    if (issues.length > 0) throw new CompileError("check", issues, source);

    const { type = DYN } = root;
    if (resultTypes && !resultTypes.some((wanted) => wanted.is(type))) {
      const wanted = resultTypes.length === 1 ? resultTypes.join() : `one of [${resultTypes.join(" ")}]`;
      throw new CompileError("result", [{ message: `must evaluate to ${wanted} but got ${type.toString()}` }], source);
    }
    return new Program(source, root, this.#language);
  }
}

function withOverloads(base: Language["functions"], overloads: Overload[]): Language["functions"] {
  if (overloads.length === 0) return base;
  const functions = new Map(base);
  for (const overload of overloads) functions.set(overload.name, [...(functions.get(overload.name) ?? []), overload]);
  return functions;
}
