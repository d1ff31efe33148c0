import type { NamedExpression } from "@pratique/cel-policy";
import type { Body } from "./spec.js";

/** Strings and comments are matched only to pass over them. */
const VARIABLE_OR_TEXT =
  /\b[rR]("""|'''|"|')[^]*?\1|("""|'''|"|')(?:\\[^]|[^\\])*?\2|\/\/.*|(?<![\w.])variables\s*\.\s*(\w+)/g;

export const readsParams = (expression = ""): boolean => /\bparams\b/.test(expression);

/** The expression may end in a comment. */
export const enclosed = (expression = ""): string => `\n${expression.trim()}\n`;

/** Has a rule judge an object once for each item of `list`, which it sees as `params`. With none, `allows` decides. */
export function forEachOf(list: string, allows: boolean, body: Body): Body {
  const { shared, inline } = splitVariables(body.variables);
  const own = body.conditions.filter(({ expression }) => readsParams(expression));
  const applicable = list + own.map(({ expression }) => `.filter(params, ${enclosed(expression)})`).join("");
  const isMissing = `size(${list}) == 0`;
  const applies = `${allows ? "" : `${isMissing} || `}size(${applicable}) > 0`;

  const validations = body.validations.map(({ expression, messageExpression, ...rest }) => {
    const holds = inline(expression);
    const firstFailing = `${applicable}.filter(params, !(${holds}))[0]`;
    return {
      expression: `${applicable}.all(params, ${holds})`,
      ...(messageExpression && {
        messageExpression: `cel.bind(params, ${firstFailing}, string(${inline(messageExpression)}))`,
      }),
      ...rest,
    };
  });
  return {
    conditions: [
      ...body.conditions.filter((condition) => !own.includes(condition)),
      ...(allows || own.length > 0 ? [{ name: "kyverno.io/params", expression: applies }] : []),
    ],
    variables: shared,
    validations: [...validations, ...(allows ? [] : [{ expression: `!(${isMissing})`, message: "no params found" }])],
    auditAnnotations: body.auditAnnotations.map(({ valueExpression, ...rest }) => ({
      ...rest,
      valueExpression: `${applicable}.map(params, dyn(${inline(valueExpression)})).filter(v, v != null && v != '').map(v, string(v)).join(', ')`,
    })),
  };
}

/**
 * A policy's variable has one value, so one that depends on `params` is bound in each expression that uses it. It is no
 * longer among the `shared`, so a use that is missed here does not compile.
 */
function splitVariables(variables: readonly NamedExpression[]): {
  shared: NamedExpression[];
  inline: (expression?: string) => string;
} {
  const bound = new Map<string, { text: string; uses: Set<string> }>();
  const rewrite = (expression = ""): { text: string; uses: Set<string> } => {
    const uses = new Set<string>();
    const text = expression.replace(VARIABLE_OR_TEXT, (whole, _raw, _quote, name: string | undefined = "") => {
      const variable = bound.get(name);
      if (!variable) return whole;
      for (const used of [...variable.uses, name]) uses.add(used);
      return `variables_${name}`;
    });
    return { text: enclosed(text), uses };
  };

  const shared = variables.filter(({ name = "", expression }) => {
    const variable = rewrite(expression);
    if (readsParams(expression) || variable.uses.size > 0) bound.set(name, variable);
    return !bound.has(name);
  });
  const inline = (expression?: string): string => {
    const { text, uses } = rewrite(expression);
    return [...uses].reduceRight(
      (inner, name) => `cel.bind(variables_${name}, ${bound.get(name)?.text ?? ""}, ${inner})`,
      text,
    );
  };
  return { shared, inline };
}
