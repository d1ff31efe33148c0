import { func, method, typesNamed, type Library } from "../library.js";
import { spendOnItems } from "../meter.js";
import { methodMacro, type Macro } from "../syntax/macros.js";
import { describe, sizeOf } from "../values/inspect.js";
import { Keyed } from "../values/maps.js";
import { magnitudeOf } from "../values/numbers.js";
import { Optional } from "../values/optional.js";
import { withoutSchema } from "../values/schema-value.js";
import { Bytes } from "../values/text.js";
import { Duration, FIRST_INSTANT, Timestamp } from "../values/time.js";
import { BOOL, INT, listOf, mapOf, OPTIONAL, optionalOf, typeParameter } from "../values/types.js";
import { CelObject, fail, type List, type ValueOrError, type Value } from "../values/value.js";
import { planned } from "./standard.js";

function isZero(value: Value): boolean {
  if (typeof value !== "object" || value === null) return !value && !Number.isNaN(value);
  // To the API server, a list or object that has a schema is never a zero value.
  if (withoutSchema(value) !== value) return false;
  if (value instanceof Duration) return value.nanos === 0n;
  if (value instanceof Timestamp) return value.nanos === FIRST_INSTANT;
  const hasLength = !(value instanceof CelObject) || value instanceof Bytes || value instanceof Keyed;
  return hasLength ? sizeOf(value) === 0 : Number(magnitudeOf(value)) === 0;
}

function unwrap(list: List): ValueOrError {
  spendOnItems(list.length);
  const values: Value[] = [];
  for (const item of list) {
    if (!(item instanceof Optional)) return fail(`value ${describe(item)} is not optional`);
    if (item.value !== undefined) values.push(item.value);
  }
  return values;
}

function mapMacro(name: string, wrap: boolean): Macro {
  return methodMacro(name, 2, (nodes, target, variable, body) => {
    if (variable.kind !== "identifier")
      return { message: `${name}() variable name must be a simple identifier`, at: variable.at };
    const mapped = nodes.binding(variable.name, nodes.method(target, "value"), body);
    return nodes.call(
      "_?_:_",
      nodes.method(target, "hasValue"),
      wrap ? nodes.call("optional.of", mapped) : mapped,
      nodes.call("optional.none"),
    );
  });
}

const [K, V] = [typeParameter("K"), typeParameter("V")];
const MAYBE = optionalOf(V);

export const optionalsLibrary: Library = {
  findType: typesNamed(OPTIONAL),
  macros: [mapMacro("optMap", true), mapMacro("optFlatMap", false)],
  overloads: [
    func("optional.of", [V], MAYBE, (value: Value) => new Optional(value)),
    func("optional.ofNonZeroValue", [V], MAYBE, (value: Value) =>
      isZero(value) ? Optional.NONE : new Optional(value),
    ),
    func("optional.none", [], MAYBE, () => Optional.NONE),
    method("value", [MAYBE], V, ({ value }: Optional) =>
      value === undefined ? fail("optional.none() dereference") : value,
    ),
    method("hasValue", [MAYBE], BOOL, ({ value }: Optional) => value !== undefined),
    { ...planned("or", [MAYBE, MAYBE], MAYBE), isMethod: true },
    { ...planned("orValue", [MAYBE, V], V), isMethod: true },
    planned("_[?_]", [listOf(V), INT], MAYBE),
    planned("_[?_]", [optionalOf(listOf(V)), INT], MAYBE),
    planned("_[?_]", [mapOf(K, V), K], MAYBE),
    planned("_[?_]", [optionalOf(mapOf(K, V)), K], MAYBE),
    planned("_[_]", [optionalOf(listOf(V)), INT], MAYBE),
    planned("_[_]", [optionalOf(mapOf(K, V)), K], MAYBE),
    method("first", [listOf(V)], MAYBE, (list: List) => new Optional(list[0])),
    method("last", [listOf(V)], MAYBE, (list: List) => new Optional(list.at(-1))),
    func("optional.unwrap", [listOf(MAYBE)], listOf(V), unwrap),
    method("unwrapOpt", [listOf(MAYBE)], listOf(V), unwrap),
  ],
};
