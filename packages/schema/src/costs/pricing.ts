import { escapeProperty, type Program } from "@pratique/cel";
import { compileRules } from "../rules/compile.js";
import { celTypeOf, fieldForCel, isImplicit, schemaOfSelf } from "../rules/typing.js";
import type { Schema } from "../structural/schema.js";
import { type Bounds, cardinalityOf, containersOf, isBoundable, maxSizeOf, saturated } from "./sizes.js";

export const EXPRESSION_BUDGET = 10_000_000n;
export const SCHEMA_BUDGET = 100_000_000n;

export interface Price {
  estimate: bigint;
  cardinality: bigint;
  cost: bigint;
}

/** A rule or a `messageExpression`, with its price under the bounds that are written. */
export interface PricedExpression extends Price {
  path: string;
  field: string;
  kind: "rule" | "messageExpression";
  expression: string;
  /** The nodes whose bounds its price can depend on. */
  dependencies: ReadonlySet<Schema>;
  /** Something that it reads whose size no bound limits, and what to do about it. */
  whyUnbounded?: string;
  price(bounds: Bounds): Price;
}

const AS_WRITTEN: Bounds = new Map();
/** An estimate this large comes from a size that is unknown, which counts as 2^64 − 1. */
const FROM_UNKNOWN_SIZE = 10n ** 17n;

export function priceRules(node: Schema): PricedExpression[] {
  return (compileRules(node) ?? []).flatMap(({ path, program, messageProgram }) => [
    ...(program ? [priceExpression(node, path, "rule", program)] : []),
    ...(messageProgram ? [priceExpression(node, path, "messageExpression", messageProgram)] : []),
  ]);
}

function priceExpression(
  node: Schema,
  rulePath: string,
  kind: PricedExpression["kind"],
  program: Program,
): PricedExpression {
  const self = schemaOfSelf(node);
  const containers = kind === "rule" ? containersOf(node) : [];
  const dependencies = new Set(containers);
  let whyUnbounded: string | undefined;

  function maxSizeAt(steps: readonly string[], bounds: Bounds): number | undefined {
    let schema = self;
    for (const [i, step] of steps.entries()) {
      if (step === "@keys") return schema.values && i === steps.length - 1 ? 0 : undefined;
      const next =
        step === "@items" || step === "@values" ? (schema.items ?? schema.values) : fieldForCel(schema, step);
      if (!next || !celTypeOf(next) || schema.keywords["x-kubernetes-int-or-string"]) {
        if (schema.properties.has(step))
          whyUnbounded = `the API server finds the size of ${step} only if it is written ${escapeProperty(step) ?? step}`;
        return undefined;
      }
      schema = next;
    }
    if (isBoundable(schema) && !isImplicit(schema)) dependencies.add(schema);
    else if (isBoundable(schema)) {
      whyUnbounded = `a maxLength on ${schema.field} counts only if the schema declares all of apiVersion, kind, metadata.name and metadata.generateName`;
    }
    return maxSizeOf(schema, bounds);
  }

  function price(bounds: Bounds): Price {
    const estimate = program.estimateCost((steps) => maxSizeAt(steps, bounds)).max;
    const cardinality = cardinalityOf(self, containers, bounds);
    return { estimate, cardinality, cost: saturated(estimate * cardinality) };
  }

  const { estimate, cardinality, cost } = price(AS_WRITTEN);
  if (estimate >= FROM_UNKNOWN_SIZE) {
    whyUnbounded ??=
      "it works on a computed value whose size the API server cannot estimate, such as string(…) or an item of map(…)";
  }
  return {
    estimate,
    cardinality,
    cost,
    path: `${rulePath}.${kind}`,
    field: node.field,
    kind,
    expression: program.source,
    dependencies,
    whyUnbounded,
    price,
  };
}
