import { spend } from "../meter.js";
import type { Loop } from "../syntax/ast.js";
import { buildMap } from "../values/equality.js";
import { describe, goTypeOf, typeOf } from "../values/inspect.js";
import { isMap, keysOf, lookUp, MapBuilder, type MapValue } from "../values/maps.js";
import { ErrorValue, fail, isList, type List, type ValueOrError, type Value } from "../values/value.js";
import type { Frame } from "./frame.js";
import { asError } from "./operators.js";
import type { Plan, Planner } from "./plan.js";

interface Parts {
  range: Plan;
  /** That of the first variable. */
  place: number;
  hasTwoVariables: boolean;
  filter: Plan | undefined;
  body: Plan;
  /** What each iteration takes from the meter, since any number of its nodes may cost nothing. */
  steps: number;
}

export function planLoop(loop: Loop, planner: Planner): Plan {
  const range = planner.plan(loop.range);
  const [inner, steps] = planner.weighing(() =>
    planner.withLocals(loop.variables, (place) => ({
      place,
      filter: loop.filter && planner.plan(loop.filter),
      body: planner.plan(loop.body),
    })),
  );
  const parts = { range, ...inner, hasTwoVariables: loop.variables.length === 2, steps: steps + 3 };
  switch (loop.form) {
    case "all":
    case "exists":
      return new Quantifier(parts, loop.form === "exists");
    case "existsOne":
      return new OnlyOne(parts);
    case "list":
      return new ListCollector(parts);
    case "map":
    case "entries":
      return new MapCollector(parts, loop.form === "map");
  }
}

/**
 * Each form has its own loop, which charges what the API server charges for the fold that the macro stands for:
 * a unit for each read of the accumulator and for each call, and ten for each list of one item.
 */
abstract class Comprehension implements Plan {
  private readonly range: Plan;
  protected readonly place: number;
  private readonly hasTwoVariables: boolean;
  private readonly filter: Plan | undefined;
  protected readonly body: Plan;
  private readonly steps: number;

  constructor(parts: Parts) {
    this.range = parts.range;
    this.place = parts.place;
    this.hasTwoVariables = parts.hasTwoVariables;
    this.filter = parts.filter;
    this.body = parts.body;
    this.steps = parts.steps;
  }

  run(frame: Frame): ValueOrError {
    const over = this.range.run(frame);
    if (isList(over)) return this.iterate(frame, over, undefined);
    if (isMap(over)) return this.iterate(frame, keysOf(over), over);
    if (over instanceof ErrorValue) return over;
    return fail(
      this.hasTwoVariables
        ? `unsupported comprehension range type: ${goTypeOf(over)}`
        : `got '${goTypeOf(over)}', expected iterable type`,
    );
  }

  protected abstract iterate(frame: Frame, items: List, map: MapValue | undefined): ValueOrError;

  /** Sets the loop's variables for one iteration. */
  protected enter({ locals }: Frame, items: List, map: MapValue | undefined, index: number): void {
    spend(this.steps);
    const item = items[index] ?? null;
    locals[this.place] = this.hasTwoVariables && !map ? index : item;
    if (!this.hasTwoVariables) return;
    locals[this.place + 1] = map ? (lookUp(map, item) ?? fail(`no such key: ${describe(item)}`)) : item;
  }

  /** Calls `add` for each item that passes the filter. An error does not end the loop, and a filter's replaces any other. */
  protected collect(
    frame: Frame,
    items: List,
    map: MapValue | undefined,
    add: (sofar: ErrorValue | undefined) => ErrorValue | undefined,
  ): ErrorValue | undefined {
    let error: ErrorValue | undefined;
    for (let i = 0; i < items.length; i++) {
      this.enter(frame, items, map, i);
      const wanted = this.filter ? this.filter.run(frame) : true;
      if (wanted === true) error = add(error);
      else if (wanted !== false) error = asError(wanted);
      frame.charge(0);
    }
    frame.cost++;
    return error;
  }
}

class Quantifier extends Comprehension {
  constructor(
    parts: Parts,
    private readonly decisive: boolean,
  ) {
    super(parts);
  }

  protected iterate(frame: Frame, items: List, map: MapValue | undefined): ValueOrError {
    const { decisive } = this;
    let result: ValueOrError = !decisive;
    for (let i = 0; i < items.length; i++) {
      frame.charge(decisive ? 3 : 2);
      if (result === decisive) break;
      frame.cost++;
      this.enter(frame, items, map, i);
      const value = this.body.run(frame);
      if (value === decisive) result = decisive;
      else if (value !== !decisive && result === !decisive) result = asError(value);
    }
    frame.cost++;
    return result;
  }
}

class OnlyOne extends Comprehension {
  protected iterate(frame: Frame, items: List, map: MapValue | undefined): ValueOrError {
    let count = 0;
    let error: ErrorValue | undefined;
    for (let i = 0; i < items.length; i++) {
      this.enter(frame, items, map, i);
      const value = this.body.run(frame);
      frame.charge(value === true ? 2 : 0);
      if (value === true) count++;
      else if (value !== false) error = asError(value);
    }
    frame.cost += 2;
    return error ?? count === 1;
  }
}

class ListCollector extends Comprehension {
  protected iterate(frame: Frame, items: List, map: MapValue | undefined): ValueOrError {
    const stepCost = this.body.constant === undefined ? 12 : 2;
    const list: Value[] = [];
    const error = this.collect(frame, items, map, (sofar) => {
      const value = this.body.run(frame);
      frame.cost += stepCost;
      if (value instanceof ErrorValue) return sofar ?? value;
      list.push(value);
      return sofar;
    });
    return error ?? list;
  }
}

class MapCollector extends Comprehension {
  constructor(
    parts: Parts,
    /** Whether the body gives the value for the first variable's key. Otherwise it gives a map of entries. */
    private readonly keepsKeys: boolean,
  ) {
    super(parts);
  }

  protected iterate(frame: Frame, items: List, map: MapValue | undefined): ValueOrError {
    const { keepsKeys } = this;
    const builder = new MapBuilder();
    const error = this.collect(frame, items, map, (sofar) => {
      frame.cost++;
      if (sofar && keepsKeys) return sofar;
      const value = this.body.run(frame);
      frame.cost += keepsKeys ? 2 : 1;
      if (sofar) return sofar;
      if (value instanceof ErrorValue) return value;
      return keepsKeys ? insert(builder, frame.locals[this.place] as Value, value) : insertAll(builder, value);
    });
    return error ?? buildMap(builder);
  }
}

function insert(builder: MapBuilder, key: Value, value: ValueOrError): ErrorValue | undefined {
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
