import type { NamedExpression, ReadContext } from "@pratique/cel-policy";
import { type ApiResource, toGroupVersionKind } from "@pratique/core";
import { violations } from "@pratique/schema";
import { quoted } from "./conditions.js";
import { pluralsOf } from "./kind-selector.js";
import type { Cel } from "./spec.js";

/** A ValidatingPolicy has no `params`, so they are looked up. */
export interface Params {
  /** Under `Allow`, skips the policy if they are missing. */
  conditions: NamedExpression[];
  /** Under `Deny`, fails if they are missing. */
  validations: { expression: string }[];
  /** Gives an expression the name `params`. */
  bind: (expression: string) => string;
}

export function readParams(
  { paramKind, paramRef }: Cel,
  path: string,
  {
    namespace: own,
    known,
    readContext,
  }: { namespace: string | undefined; known: readonly ApiResource[]; readContext: ReadContext },
): Params {
  const none = { conditions: [], validations: [], bind: (expression: string) => expression };
  if (!paramKind && !paramRef) return none;
  const { apiVersion = "", kind = "" } = paramKind ?? {};
  const { name = "", namespace, selector, parameterNotFoundAction } = paramRef ?? {};
  readContext.checkChoice(`${path}.paramRef.parameterNotFoundAction`, parameterNotFoundAction, ["Allow", "Deny"]);
  readContext.report(
    !(apiVersion && kind) && violations.required(`${path}.paramKind`, "give its apiVersion and kind"),
    selector
      ? violations.forbidden(
          `${path}.paramRef.selector`,
          "selector is not supported; name the params, or read them with resource.List",
        )
      : !name && violations.required(`${path}.paramRef.name`),
    !!own &&
      !!namespace &&
      namespace !== own &&
      violations.forbidden(`${path}.paramRef.namespace`, "a Policy can read only its own namespace"),
  );

  const [plural = ""] = pluralsOf(toGroupVersionKind(apiVersion, kind), known, (guess) =>
    readContext.warnings.push({
      path: `${path}.paramKind.kind`,
      message: `its plural is taken to be ${guess}; give its CRD if that is wrong`,
    }),
  );
  const where = [
    quoted(apiVersion),
    quoted(plural),
    ...(own ? [] : [namespace ? quoted(namespace) : "request.?namespace.orValue('')"]),
  ].join(", ");
  const lookup = `resource.Get(${where}, ${quoted(name)})`;
  const exists = {
    name: "kyverno.io/params",
    expression: `resource.List(${where}).items.exists(item, item.metadata.name == ${quoted(name)})`,
  };
  const allows = parameterNotFoundAction === "Allow";
  return {
    conditions: allows ? [exists] : [],
    validations: allows ? [] : [{ expression: `size(${lookup}) > 0` }],
    // The expression may end in a comment.
    bind: (expression) =>
      /\bparams\b/.test(expression) ? `cel.bind(params, dyn(${lookup}),\n${expression.trim()}\n)` : expression,
  };
}
