import {
  attempt,
  double,
  DYN,
  ErrorValue,
  func,
  type Library,
  spend,
  STRING,
  toJson,
  type Value,
  type ValueOrError,
} from "@pratique/cel";
import { isRecord, type Json, mapJsonLeaves, messageOf, parseJson, stringifyJson } from "@pratique/core";

/** As Go decodes into `any`: every number is a double. */
export function withDoubles(json: unknown): Value {
  return mapJsonLeaves(json, (leaf) => {
    spend(16);
    return typeof leaf === "number" || typeof leaf === "bigint" ? double(Number(leaf)) : leaf;
  }) as Value;
}

/** What a parser gives, or its complaint. The work is paid for beforehand, since it cannot be interrupted. */
export function parsed(name: string, steps: number, parse: () => unknown): ValueOrError {
  spend(2000 + steps);
  let json: unknown;
  try {
    json = parse();
  } catch (error) {
    return new ErrorValue(`${name}: ${messageOf(error)}`);
  }
  return withDoubles(json);
}

/** As Go writes it: with sorted keys, and safe within HTML. */
function marshal(json: Json): string {
  if (Array.isArray(json)) return `[${json.map(marshal).join(",")}]`;
  if (isRecord(json)) {
    const keys = Object.keys(json).sort();
    return `{${keys.map((key) => `${marshal(key)}:${marshal(json[key] ?? null)}`).join(",")}}`;
  }
  const text = stringifyJson(json);
  spend(text.length * 6);
  return text.replace(/[<>&\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export const jsonLibrary: Library = {
  overloads: [
    func("json.unmarshal", [STRING], DYN, (text: string) =>
      parsed("json.unmarshal", text.length * 16, () => parseJson(text)),
    ),
    func("json.marshal", [DYN], STRING, (value: Value) => attempt(() => marshal(toJson(value)))),
  ],
};
