import type { Program } from "@pratique/cel";

type Expr = Program["root"];

/** A string in an AdmissionRequest that must be one of some values, or start with one. An index can look it up. */
export interface Requirement {
  /** Such as `["object", "metadata", "name"]`. */
  path: string[];
  values: string[];
  isPrefix: boolean;
}

/** What CEL sees as the request has it. It rewrites other parts of `request`. */
const AS_SENT = /^(object\.|oldObject\.|request\.(name|namespace|userInfo\.username)$)/;

/** Some of what must hold for an expression to be true: its comparisons of a field with literal strings. */
export function requirementsOf(expr: Expr): Requirement[] {
  if (expr.kind !== "call") return [];
  const [first, second] = expr.target ? [expr.target, ...expr.args] : expr.args;
  if (!first || !second) return [];
  switch (expr.name) {
    case "_&&_":
      return expr.args.flatMap(requirementsOf);
    case "_==_":
      return [...requirement(first, [second]), ...requirement(second, [first])];
    case "@in":
      return second.kind === "list"
        ? requirement(
            first,
            second.items.map(({ value }) => value),
          )
        : [];
    case "startsWith":
      return requirement(first, [second], true);
    case "matches":
      return requirement(
        first,
        [{ ...second, kind: "literal", value: literalStartOf(stringOf(second)) ?? null }],
        true,
      );
    default:
      return [];
  }
}

function requirement(field: Expr, literals: Expr[], isPrefix = false): Requirement[] {
  const values = literals.map(stringOf);
  if (!values.every((value) => value !== undefined)) return [];
  const isOptional = field.kind === "call" && field.name === "orValue";
  if (isOptional) {
    // A missing field must fail the comparison.
    const fallback = stringOf(field.args[0]);
    if (fallback === undefined || values.some((value) => fallback.startsWith(value))) return [];
  }
  const path = pathOf(isOptional ? field.target : field);
  if (!path || !AS_SENT.test(path.join("."))) return [];
  return [{ path: path[0] === "request" ? path.slice(1) : path, values, isPrefix }];
}

/** What every match of an anchored regular expression starts with. A quantifier takes back the last character. */
function literalStartOf(pattern = ""): string | undefined {
  return pattern.includes("|") ? undefined : /^\^([\w-]+)(?![?*{])/.exec(pattern)?.[1];
}

function pathOf(expr: Expr | undefined): string[] | undefined {
  if (expr?.kind === "identifier") return [expr.name];
  const [operand, key] =
    expr?.kind === "select" && expr.mode !== "has" && !expr.field.includes("__")
      ? [expr.operand, expr.field]
      : expr?.kind === "call" && (expr.name === "_[_]" || expr.name === "_[?_]")
        ? [expr.args[0], stringOf(expr.args[1])]
        : [];
  if (key === undefined) return undefined;
  const parent = pathOf(operand);
  return parent && [...parent, key];
}

function stringOf(expr: Expr | undefined): string | undefined {
  return expr?.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
}
