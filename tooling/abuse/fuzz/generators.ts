import { fileURLToPath } from "node:url";
import type { KubeObject } from "@pratique/core";
import type { Dice } from "../dice.js";

interface Generators {
  /** A CRD, and two versions of a resource that is mostly of its shape. */
  randomDefinition: (seed: number, isSpoilt: boolean) => { definition: KubeObject; resources: KubeObject[] };
  /** CEL that reads `sample`. */
  randomExpression: (dice: Dice) => string;
  sample: (name: string) => KubeObject;
  /** An object, and the expression of a mutation for it. */
  randomPatch: (name: string, dice: Dice) => [KubeObject, string];
  SCENARIOS: { object: KubeObject; policies: KubeObject[] }[];
  widgetDefinition: () => KubeObject;
}

// By a computed path, so that the compiler leaves the fixtures alone.
const file = fileURLToPath(new URL("generators.fixture.ts", import.meta.url));
export const generators = ((await import(file)) as { default: Generators }).default;
