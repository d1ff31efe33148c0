import type { NamedExpression } from "@pratique/cel-policy";

/** Strings and comments are matched only to pass over them. */
const VARIABLE_OR_TEXT =
  /\b[rR]("""|'''|"|')[^]*?\1|("""|'''|"|')(?:\\[^]|[^\\])*?\2|\/\/.*|(?<![\w.])variables\s*\.\s*(\w+)/g;

/** For an argument of a call. The expression may end in a comment. */
export const enclosed = (expression = ""): string => expression.trim() + (expression.includes("//") ? "\n" : "");

export interface Inlining {
  /** Those that can stay variables. */
  others: NamedExpression[];
  /** The expression with a `cel.bind` for each chosen variable that it uses. */
  inline: (expression?: string) => string;
}

/** For where `variables` cannot be used. A variable that uses a chosen one is chosen too. */
export function inlining(variables: readonly NamedExpression[], isChosen: (expression?: string) => boolean): Inlining {
  const chosen = new Map<string, { text: string; uses: Set<string> }>();
  const rewrite = (expression = ""): { text: string; uses: Set<string> } => {
    const uses = new Set<string>();
    const text = expression.replace(VARIABLE_OR_TEXT, (whole, _raw, _quote, name: string | undefined = "") => {
      const variable = chosen.get(name);
      if (!variable) return whole;
      for (const used of [...variable.uses, name]) uses.add(used);
      return `variables_${name}`;
    });
    return { text, uses };
  };

  const others = variables.filter(({ name = "", expression }) => {
    const variable = rewrite(expression);
    if (isChosen(expression) || variable.uses.size > 0) chosen.set(name, variable);
    return !chosen.has(name);
  });
  const inline = (expression?: string): string => {
    const { text, uses } = rewrite(expression);
    return [...uses].reduceRight(
      (inner, name) => `cel.bind(variables_${name}, ${enclosed(chosen.get(name)?.text)}, ${enclosed(inner)})`,
      text,
    );
  };
  return { others, inline };
}
