// The generators of the end-to-end tests. Like all fixtures they have no types; `generators.ts` states them.
import { widgetDefinition } from "../../../packages/cel-policy/src/policies.fixture.js";
import { randomExpression, sample } from "../../e2e/cel/expressions.fixture.js";
import { randomPatch } from "../../e2e/cel/patches.fixture.js";
import { SCENARIOS } from "../../e2e/cel/scenarios.fixture.js";
import { crdOf, dice, objectOf, randomSchema, randomValue, spoil } from "../../e2e/schemas.fixture.js";

function randomDefinition(seed, isSpoilt) {
  const roll = dice(seed);
  const schema = objectOf({ spec: randomSchema(roll, { sizes: [1, 4, 20], bounded: 1 }, 2) });
  const specs = [randomValue(roll, schema.properties.spec)];
  specs.push(randomValue(roll, schema.properties.spec, specs[0]));
  if (isSpoilt) spoil(roll, schema);
  const resources = specs.map((spec) => ({
    apiVersion: "example.com/v1",
    kind: "Kthings",
    metadata: { name: "a" },
    spec,
  }));
  return { definition: crdOf("things", schema), resources };
}

export default { randomDefinition, randomExpression, randomPatch, sample, SCENARIOS, widgetDefinition };
