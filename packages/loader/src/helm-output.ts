import { STANDARD_INPUT, nameOf } from "./files.js";

/** Helm starts each document that it renders with the template's path. */
const SOURCE_COMMENT = /^# Source: ([^\s/]+\/(?:.*\/)?(?:templates|crds)\/.*?)\s*$/;

/** Gives a way to add the template to the source of the document that starts at a line. Undefined for any other text. */
export function templateSources(text: string, name: string): ((source: string, line: number) => string) | undefined {
  if (!text.includes("# Source: ")) return undefined;
  const templates: (string | undefined)[] = [];
  let template: string | undefined;
  let isAtStart = true;
  for (const line of text.split("\n")) {
    if (line.startsWith("---")) [template, isAtStart] = [undefined, true];
    // A template that ends with no line break glues its successor's comment to the separator.
    const comment = line.replace(/^--- ?/, "");
    if (isAtStart) template ??= SOURCE_COMMENT.exec(comment)?.[1];
    isAtStart &&= /^\s*(#|$)/.test(comment);
    templates.push(template);
  }
  return (source, line) => {
    const path = templates[line - 1];
    if (path === undefined || name.endsWith(path)) return source;
    // A line of a pipe cannot be looked up, and which line of the template made it is not known.
    return name === nameOf(STANDARD_INPUT) ? `${path}:1` : `${source} (${path})`;
  };
}
