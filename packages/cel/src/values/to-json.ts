import { InputError, setOwn, type Json, type JsonObject } from "@pratique/core";
import { LimitExceeded, metered, spend, spendOnText, type WorkMeter } from "../meter.js";
import { describe, typeOf } from "./inspect.js";
import { Keyed, keysOf, lookUp } from "./maps.js";
import { Optional } from "./optional.js";
import { CelObject, ErrorValue, isList, type ValueOrError, type Value } from "./value.js";

/**
 * A fresh JSON copy of a value. Bytes become base64; times, durations and quantities their text; an optional its value.
 * Throws an `InputError` for what JSON cannot hold.
 */
export function toJson(value: Value, meter?: WorkMeter): Json {
  try {
    return metered(() => convert(value), meter);
  } catch (error) {
    throw error instanceof LimitExceeded ? new InputError("the value is too large to convert to JSON") : error;
  }
}

function convert(value: ValueOrError): Json {
  spend(16);
  if (typeof value === "string") spendOnText(value.length);
  if (typeof value === "number" && !Number.isFinite(value)) throw new InputError(`${describe(value)} has no JSON form`);
  if (typeof value !== "object" || value === null) return value;
  if (isList(value)) return value.map(convert);
  if (value instanceof ErrorValue) throw new InputError(value.message);
  if (value instanceof Optional) {
    if (value.value === undefined) throw new InputError("optional.none() dereference");
    return convert(value.value);
  }
  if (value instanceof CelObject && value.toJson) return value.toJson();
  if (value instanceof CelObject && !(value instanceof Keyed))
    throw new InputError(`a ${value.type.name} has no JSON form`);
  const object: JsonObject = {};
  for (const key of keysOf(value)) {
    if (typeof key !== "string")
      throw new InputError(`map key ${describe(key)} is of type ${typeOf(key).name}, not string`);
    const field = lookUp(value, key);
    spend(48);
    if (field !== undefined) setOwn(object, key, convert(field));
  }
  return object;
}
