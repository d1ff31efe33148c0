import { spend } from "../meter.js";
import type { Loop } from "../syntax/ast.js";
import { buildMap } from "../values/equality.js";
import { describe, goTypeOf, typeOf } from "../values/inspect.js";
import { isMap, keysOf, lookUp, MapBuilder, type MapValue } from "../values/maps.js";
import { ErrorValue, fail, isList, type List, type Outcome, type Value } from "../values/value.js";
import type { Frame, Planner, Run } from "./frame.js";
import { asError } from "./operators.js";

/**
 * Each form has its own loop, which charges what the API server charges for the fold that the macro stands for:
 * a unit for each read of the accumulator and for each call, and ten for each list of one item.
 */
type Iterate = (frame: Frame, items: List, map: MapValue | undefined) => Outcome;

/** Sets the loop's variables for one iteration. */
type Enter = (frame: Frame, items: List, map: MapValue | undefined, index: number) => void;

export function planLoop(loop: Loop, planner: Planner): Run {
  const range = planner.plan(loop.range).run;
  const twoVariables = loop.variables.length === 2;
  const iterate = planner.withLocals(loop.variables, (place) => {
    const enter = twoVariables ? enterPair(place) : enterItem(place);
    const filter = loop.filter && planner.plan(loop.filter).run;
    const body = planner.plan(loop.body);
    switch (loop.form) {
      case "all":
      case "exists":
        return quantify(loop.form === "exists", enter, body.run);
      case "existsOne":
        return countOne(enter, body.run);
      case "list":
        return collectList(enter, filter, body.run, body.constant === undefined ? 12 : 2);
      case "map":
      case "entries":
        return collectMap(enter, filter, body.run, loop.form === "map" ? place : undefined);
    }
  });
  return (frame) => {
    const over = range(frame);
    if (isList(over)) return iterate(frame, over, undefined);
    if (isMap(over)) return iterate(frame, keysOf(over), over);
    if (over instanceof ErrorValue) return over;
    return fail(
      twoVariables
        ? `unsupported comprehension range type: ${goTypeOf(over)}`
        : `got '${goTypeOf(over)}', expected iterable type`,
    );
  };
}

function enterItem(place: number): Enter {
  return (frame, items, _map, index) => {
    frame.locals[place] = items[index];
  };
}

function enterPair(place: number): Enter {
  return (frame, items, map, index) => {
    const item = items[index] ?? null;
    frame.locals[place] = map ? item : index;
    frame.locals[place + 1] = map ? (lookUp(map, item) ?? fail(`no such key: ${describe(item)}`)) : item;
  };
}

function quantify(decisive: boolean, enter: Enter, body: Run): Iterate {
  const conditionCost = decisive ? 3 : 2;
  return (frame, items, map) => {
    let result: Outcome = !decisive;
    for (let i = 0; i < items.length; i++) {
      frame.charge(conditionCost);
      if (result === decisive) break;
      frame.cost++;
      enter(frame, items, map, i);
      const value = body(frame);
      if (value === decisive) result = decisive;
      else if (value !== !decisive && result === !decisive) result = asError(value);
    }
    frame.cost++;
    return result;
  };
}

/** An iteration that is filtered out may cost nothing, so it is metered. */
function startIterations(items: List): void {
  spend(items.length * 2);
}

function countOne(enter: Enter, body: Run): Iterate {
  return (frame, items, map) => {
    startIterations(items);
    let count = 0;
    let error: ErrorValue | undefined;
    for (let i = 0; i < items.length; i++) {
      enter(frame, items, map, i);
      const value = body(frame);
      frame.charge(value === true ? 2 : 0);
      if (value === true) count++;
      else if (value !== false) error = asError(value);
    }
    frame.cost += 2;
    return error ?? count === 1;
  };
}

/** Calls `add` for each item that passes the filter. An error does not end the loop, and a filter's replaces any other. */
function collect(
  frame: Frame,
  items: List,
  map: MapValue | undefined,
  enter: Enter,
  filter: Run | undefined,
  add: (sofar: ErrorValue | undefined) => ErrorValue | undefined,
): ErrorValue | undefined {
  startIterations(items);
  let error: ErrorValue | undefined;
  for (let i = 0; i < items.length; i++) {
    enter(frame, items, map, i);
    const wanted = filter ? filter(frame) : true;
    if (wanted === true) error = add(error);
    else if (wanted !== false) error = asError(wanted);
    frame.charge(0);
  }
  frame.cost++;
  return error;
}

function collectList(enter: Enter, filter: Run | undefined, body: Run, stepCost: number): Iterate {
  return (frame, items, map) => {
    const list: Value[] = [];
    const error = collect(frame, items, map, enter, filter, (sofar) => {
      const value = body(frame);
      frame.cost += stepCost;
      if (value instanceof ErrorValue) return sofar ?? value;
      list.push(value);
      return sofar;
    });
    return error ?? list;
  };
}

/** With a `keyPlace`, the body gives the value for that key. Without, it gives a map of entries. */
function collectMap(enter: Enter, filter: Run | undefined, body: Run, keyPlace: number | undefined): Iterate {
  return (frame, items, map) => {
    const builder = new MapBuilder();
    const error = collect(frame, items, map, enter, filter, (sofar) => {
      frame.cost++;
      if (sofar && keyPlace !== undefined) return sofar;
      const value = body(frame);
      frame.cost += keyPlace === undefined ? 1 : 2;
      if (sofar) return sofar;
      if (value instanceof ErrorValue) return value;
      return keyPlace === undefined
        ? insertAll(builder, value)
        : insert(builder, frame.locals[keyPlace] as Value, value);
    });
    return error ?? buildMap(builder);
  };
}

function insert(builder: MapBuilder, key: Value, value: Outcome): ErrorValue | undefined {
  if (value instanceof ErrorValue) return value;
  if (builder.has(key)) return fail(`insert failed: key ${describe(key)} already exists`);
  builder.set(key, value);
  return undefined;
}

function insertAll(builder: MapBuilder, entries: Value): ErrorValue | undefined {
  if (!isMap(entries)) return fail(`no such overload: cel.@mapInsert(map, ${typeOf(entries).name})`);
  for (const key of keysOf(entries)) {
    const error = insert(builder, key, lookUp(entries, key) ?? null);
    if (error) return error;
  }
  return undefined;
}
