import { checkSelector, type NamedExpression, type ReadContext } from "@pratique/cel-policy";
import { type ApiResource, toGroupVersionKind } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { allOf, itemsOf, NAMESPACE, quoted, selects } from "./conditions.js";
import { enclosed } from "./inline-variables.js";
import { pluralsOf } from "./kind-selector.js";
import { forEachOf, readsParams } from "./selected-params.js";
import type { Body, Cel } from "./spec.js";

/** A ValidatingPolicy has no `params`, so its expressions look them up. */
export function withParams(
  body: Body,
  { paramKind, paramRef }: Cel,
  path: string,
  {
    namespace: own,
    known,
    readContext,
  }: { namespace: string | undefined; known: readonly ApiResource[]; readContext: ReadContext },
): Body {
  if (!paramKind && !paramRef) return body;
  const { apiVersion = "", kind = "" } = paramKind ?? {};
  const { name = "", namespace, selector, parameterNotFoundAction } = paramRef ?? {};
  readContext.checkChoice(`${path}.paramRef.parameterNotFoundAction`, parameterNotFoundAction, ["Allow", "Deny"]);
  readContext.report(
    !(apiVersion && kind) && violations.required(`${path}.paramKind`, "give its apiVersion and kind"),
    !name && !selector && violations.required(`${path}.paramRef`, "give a name or a selector"),
    !!name && !!selector && violations.forbidden(`${path}.paramRef.name`, "name and selector are mutually exclusive"),
    !!own &&
      !!namespace &&
      namespace !== own &&
      violations.forbidden(`${path}.paramRef.namespace`, "a Policy can read only its own namespace"),
  );

  if (selector) checkSelector(selector, `${path}.paramRef.selector`, readContext);

  const [plural = ""] = pluralsOf(toGroupVersionKind(apiVersion, kind), known, (guess) =>
    readContext.warnings.push({
      path: `${path}.paramKind.kind`,
      message: `its plural is taken to be ${guess}; give its CRD if that is wrong`,
    }),
  );
  const where = [quoted(apiVersion), quoted(plural), ...(own ? [] : [namespace ? quoted(namespace) : NAMESPACE])].join(
    ", ",
  );
  const allows = parameterNotFoundAction === "Allow";
  if (selector) {
    // For a request that has no namespace, the list is of all namespaces.
    const isNear = own || namespace ? "true" : `item.metadata.?namespace.orValue('') in ['', ${NAMESPACE}]`;
    const test = allOf([isNear, selects("item.metadata.?labels.orValue({})", selector)]);
    return forEachOf(`${itemsOf(where)}.filter(item, ${test})`, allows, body);
  }
  const exists = `${itemsOf(where)}.exists(item, item.metadata.name == ${quoted(name)})`;
  const lookup = `resource.Get(${where}, ${quoted(name)})`;
  const { conditions, validations, ...rest } = boundTo(lookup, body);
  return allows
    ? { ...rest, validations, conditions: [{ name: "kyverno.io/params", expression: exists }, ...conditions] }
    : { ...rest, conditions, validations: [...validations, { expression: `size(${lookup}) > 0` }] };
}

function boundTo(lookup: string, { conditions, variables, validations, auditAnnotations }: Body): Body {
  const bind = (expression = ""): string =>
    readsParams(expression) ? `cel.bind(params, dyn(${lookup}), ${enclosed(expression)})` : expression;
  const bound = (named: NamedExpression): NamedExpression => ({ ...named, expression: bind(named.expression) });
  return {
    conditions: conditions.map(bound),
    variables: variables.map(bound),
    validations: validations.map((one) => ({
      ...one,
      expression: bind(one.expression),
      ...(one.messageExpression && { messageExpression: bind(one.messageExpression) }),
    })),
    auditAnnotations: auditAnnotations.map((one) => ({ ...one, valueExpression: bind(one.valueExpression) })),
  };
}
