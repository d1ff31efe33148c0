import { type Program, toJson } from "@pratique/cel";
import { failureOf, type PolicyCompiler, type ReadContext } from "@pratique/cel-policy";
import { InputError, isRecord, type Json, mapJsonLeaves, messageOf } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { CORE_SCHEMA, intYaml11Tag, loadAll, mergeTag } from "js-yaml";
import type { Scope } from "../../scope.js";

/** YAML documents, and the pieces of each of their strings that has a placeholder or an escape. */
export interface Template {
  documents: Json[];
  strings: ReadonlyMap<string, (string | Program)[]>;
}

/** Aliases can make a short text stand for many values. */
const MAX_VALUES = 100_000;
const ANY_VALUE = {};
const OPENING = /\\?\(\(/g;
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[()]/gs;

export function readTemplate(
  { value = "", interpolate = "none" }: { value?: string; interpolate?: string },
  path: string,
  compiler: PolicyCompiler,
  readContext: ReadContext,
): Template {
  readContext.checkChoice(`${path}.interpolate`, interpolate, ["none", "cel"]);
  const strings = new Map<string, (string | Program)[]>();
  let [values, placeholders] = [0, 0];
  const compile = (source: string): string | Program =>
    compiler.compile(ANY_VALUE, source, `${path}.value (placeholder ${++placeholders})`) ?? "";
  const visit = (node: unknown): void => {
    if (++values > MAX_VALUES) throw new InputError(`it has more than ${MAX_VALUES} values`);
    if (interpolate === "cel" && typeof node === "string" && node.includes("((") && !strings.has(node))
      strings.set(node, piecesOf(node, compile));
    if (typeof node !== "object" || node === null) return;
    for (const [key, child] of Object.entries(node)) {
      if (interpolate === "cel" && /(?<!\\)\(\(/.test(key))
        throw new InputError(`the key ${key} has a placeholder; put one in place of the whole map`);
      visit(child);
    }
  };
  try {
    // As in Kyverno, 0644 is octal and `yes` is text.
    const parsed = loadAll(value, { schema: CORE_SCHEMA.withTags(intYaml11Tag, mergeTag) }) as Json[];
    const documents = parsed.filter((document) => document !== null);
    documents.forEach(visit);
    if (documents.length === 0) throw new InputError("it must hold at least one YAML document");
    if (documents.some((one) => !isRecord(one) && !(typeof one === "string" && strings.has(one))))
      throw new InputError("each document must be a map that describes an object");
    return { documents, strings };
  } catch (error) {
    readContext.report(violations.invalid(`${path}.value`, undefined, messageOf(error)));
    return { documents: [], strings };
  }
}

function piecesOf(text: string, compile: (source: string) => string | Program): (string | Program)[] {
  const pieces: (string | Program)[] = [];
  let position = 0;
  for (const { 0: opening, index } of text.matchAll(OPENING)) {
    if (index < position) continue;
    if (index > position) pieces.push(text.slice(position, index));
    const start = index + opening.length;
    const end = opening === "((" ? endOfExpression(text, start) : undefined;
    pieces.push(end === undefined ? "((" : compile(text.slice(start, end)));
    position = end === undefined ? start : end + 2;
  }
  return position < text.length ? [...pieces, text.slice(position)] : pieces;
}

/** At the first `))` that is outside the expression's own strings and parentheses. */
function endOfExpression(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(TOKEN)) {
    if (token === "(") depth++;
    if (token !== ")" || depth-- > 0) continue;
    if (text[start + index + 1] === ")") return start + index;
    break;
  }
  throw new InputError(`the placeholder in ${JSON.stringify(text.slice(start - 2, start + 60))} is not closed by ))`);
}

export function render({ documents, strings }: Template, scope: Scope): Json[] {
  const valueOf = (program: Program): Json => {
    const { value, error } = scope.evaluate(program);
    if (error !== undefined) throw new InputError(failureOf(program, error));
    return toJson(value, scope.lookups.meter);
  };
  const textOf = (program: Program): string => {
    const value = valueOf(program);
    if (typeof value !== "object") return String(value);
    throw new InputError(
      `(( ${program.source.trim()} )) is part of a string, so it must be a string, a number or a bool`,
    );
  };
  return mapJsonLeaves(documents, (leaf) => {
    const pieces = typeof leaf === "string" ? strings.get(leaf) : undefined;
    if (!pieces) return leaf;
    const [only] = pieces;
    if (pieces.length === 1 && typeof only === "object") return valueOf(only);
    return pieces.map((piece) => (typeof piece === "string" ? piece : textOf(piece))).join("");
  }) as Json[];
}
