import type { Mutation } from "@pratique/cel-policy";
import type { Violation } from "@pratique/schema/fields";

/*
 * A mutation gives a patch, so showing it the template would not be enough. Its text is rewritten as Kyverno rewrites
 * it, with the same gaps, so that a controller ends up the same under both.
 */

const TEMPLATE_FIELD = /\b(object|oldObject|Object)\.(?=spec|metadata\.(?:labels|annotations))/g;

/** An expression about a Pod, for the controller that keeps its template at that path. */
export function forTemplate(source: string, templatePath: readonly string[]): string {
  const moved = source.replace(TEMPLATE_FIELD, `$1.${templatePath.join(".")}.`).trim();
  const start = /^Object\s*\{/.exec(moved)?.[0].length ?? 0;
  const end = start > 0 ? closingBrace(moved, start) : -1;
  if (end <= start) return moved;
  const fields = templatePath.reduceRight(
    (inner, field, i) => `${field}: Object.${templatePath.slice(0, i + 1).join(".")}{${inner}}`,
    moved.slice(start, end),
  );
  return `Object{${fields}${moved.slice(end)}`;
}

function closingBrace(text: string, from: number): number {
  let depth = 1;
  for (let i = from; i < text.length; i++) {
    if (text[i] === "{") depth++;
    else if (text[i] === "}" && --depth === 0) return i;
  }
  return -1;
}

const CURE = "set autogen.podControllers.controllers to [] to mutate only Pods";

/** The mutations of one type that fall into those gaps. */
export function autogenFaults(mutations: readonly Mutation[], wanted: Mutation["type"]): Violation[] {
  return mutations.flatMap(({ type, program: { source } }, i) => {
    if (type !== wanted) return [];
    const path = `spec.mutations[${i}]`;
    if (type === "JSONPatch") {
      return {
        path,
        message: `as in Kyverno, a JSON Patch is applied to a Pod controller itself, not to its template; ${CURE}`,
      };
    }
    if (!/\bObject\.metadata\s*\{/.test(source)) return [];
    return { path, message: `as in Kyverno, Object.metadata{} is a type error for a Pod controller; ${CURE}` };
  });
}
