import { method, type Overload } from "../library.js";
import { BOOL, INT, type Type } from "../values/types.js";

/** `isLessThan`, `isGreaterThan` and `compareTo`, for a type whose `compare` gives -1, 0 or 1. */
export function orderingMethods<T>(type: Type, compare: (left: T, right: T) => number): Overload[] {
  return [
    method("isLessThan", [type, type], BOOL, (left: T, right: T) => compare(left, right) < 0),
    method("isGreaterThan", [type, type], BOOL, (left: T, right: T) => compare(left, right) > 0),
    method("compareTo", [type, type], INT, compare),
  ];
}
