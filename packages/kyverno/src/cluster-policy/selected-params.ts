import { enclosed, inlining } from "./inline-variables.js";
import type { Body } from "./spec.js";

export const readsParams = (expression = ""): boolean => /\bparams\b/.test(expression);

/** Has a rule judge an object once for each item of `list`, which it sees as `params`. With none, `allows` decides. */
export function forEachOf(list: string, allows: boolean, body: Body): Body {
  // A variable has one value, so those that depend on `params` go. A use of one that is missed then does not compile.
  const { others: shared, inline: bound } = inlining(body.variables, readsParams);
  const inline = (expression?: string): string => enclosed(bound(expression));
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
