import { type ExportSpecifier, ImportType, initSync, parse } from "es-module-lexer";
import { lineFinder } from "./parsed-value.js";

export interface StaticImport {
  specifier: string;
  line: number;
  /** What the code calls the imported module. */
  variable: string;
  /** It comes from `export * from`. */
  isReexported: boolean;
}

/** A module without its `import` and `export` statements, so that it can be the body of a function. */
export interface ModuleParts {
  body: string;
  imports: StaticImport[];
  /** The expression that each exported name stands for. */
  exports: [name: string, expression: string][];
}

/** One entry of an import clause, as esbuild prints it: `a`, `b as c`, `"d-e" as f` or `*as g`. */
const CLAUSE_ENTRY = /("(?:[^"\\]|\\.)*"|\*|[^\s,{}"*]+)(?:\s*\bas\s+([^\s,{}]+))?|[{}]/g;

export function hasModuleSyntax(source: string): boolean {
  initSync();
  try {
    return parse(source)[3];
  } catch {
    // The compiler says better what is wrong.
    return true;
  }
}

/**
 * Takes apart what esbuild has printed, in which all exports are one last statement. Every line stays where it is.
 * `bindings` has the expression to read in place of each imported name.
 */
export function splitModule(code: string): ModuleParts & { bindings: Record<string, string> } {
  initSync();
  const [found, exported] = parse(code);
  const lineAt = lineFinder(code);
  const imports: StaticImport[] = [];
  const bindings = new Map<string, string>();
  const parts: string[] = [];
  let next = 0;
  const replace = (start: number, end: number, text: string): void => {
    parts.push(code.slice(next, start), text, code.slice(start, end).replace(/[^\n]+/g, ""));
    next = end;
  };
  for (const { t: type, n: specifier = "", s: start, ss: statement, se: end } of found) {
    if (type === ImportType.ImportMeta) replace(statement, end, "__module.meta");
    else if (type !== ImportType.Static) replace(statement, statement + "import".length, "__module.importLater");
    else {
      // V8 quotes it in errors, as in "pratique$0.a.Pods is not a function".
      const variable = `${/([a-z]\w*)[^/]*$/i.exec(specifier)?.[1] ?? "module"}$${imports.length}`;
      const isReexported = code.startsWith("export", statement);
      imports.push({ specifier, line: lineAt(start), variable, isReexported });
      const clause = isReexported ? "" : code.slice(statement + "import".length, start - 1).replace(/from\s*$/, "");
      let constants = "";
      for (const [local, member] of namesIn(clause)) {
        // esbuild can put only dotted names in another's place.
        if (member.startsWith("[")) constants += `const ${local}=${variable}${member};`;
        else bindings.set(local, variable + member);
      }
      replace(statement, end, constants);
    }
  }
  const body = parts.join("") + code.slice(next, exported[0]?.ss);
  const expressionOf = ({ n, ln = n }: ExportSpecifier): [string, string] => [n, bindings.get(ln) ?? ln];
  return { body, imports, exports: exported.map(expressionOf), bindings: Object.fromEntries(bindings) };
}

function* namesIn(clause: string): Generator<[local: string, member: string]> {
  let isInBraces = false;
  for (const [token, name, local = name] of clause.matchAll(CLAUSE_ENTRY)) {
    if (name === undefined || local === undefined) isInBraces = token === "{";
    else if (name === "*") yield [local, ""];
    else if (!isInBraces) yield [local, ".default"];
    else yield [local, name.startsWith('"') ? `[${name}]` : `.${name}`];
  }
}
