import { Range } from "../estimate/range.js";
import { func, type Library, type Overload } from "../library.js";
import { includes } from "../values/equality.js";
import { sizeOf } from "../values/inspect.js";
import { BOOL, listOf, typeParameter } from "../values/types.js";
import type { List } from "../values/value.js";

const ITEMS = listOf(typeParameter("T"));

function relation(name: string, passes: number, run: (left: List, right: List) => boolean): Overload {
  return func(name, [ITEMS, ITEMS], BOOL, run, {
    cost: ([left, right]) => 1 + sizeOf(left) * sizeOf(right) * passes,
    estimate: (left, right) => ({ cost: left.size.times(right.size).scaled(passes).plus(Range.ONE) }),
  });
}

const contains = (whole: List, part: List): boolean => part.every((item) => includes(whole, item));

export const setsLibrary: Library = {
  overloads: [
    relation("sets.contains", 1, contains),
    relation("sets.equivalent", 2, (left, right) => contains(left, right) && contains(right, left)),
    relation("sets.intersects", 1, (left, right) => right.length > 0 && left.some((item) => includes(right, item))),
  ],
};
