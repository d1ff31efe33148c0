/** The source of the authoring API's `a`, whose members are types as well as values. */
export function renderKindNames(names: readonly string[]): string {
  return `import type { k8s } from "@pratique/core";
import { type GenericKind as OpenKind, kindClasses } from "./kinds.js";

/** The built-in kinds. \`a.Pod\` is both what \`When\` takes and the type of a Pod. */
export const a = kindClasses;

export declare namespace a {
${names.map((name) => `  type ${name} = k8s.${name};\n`).join("")}  type Endpoint = k8s.Endpoints;
  type GenericKind = OpenKind;
}
`;
}
