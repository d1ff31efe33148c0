import { spendOnItems } from "../meter.js";
import type { Initializer, Item, ListLiteral, MapLiteral } from "../syntax/ast.js";
import { buildMap } from "../values/equality.js";
import { describe } from "../values/inspect.js";
import { MapBuilder, UNHASHABLE } from "../values/maps.js";
import { Optional } from "../values/optional.js";
import { Bytes } from "../values/text.js";
import { ErrorValue, fail, type ValueOrError, type Value } from "../values/value.js";
import type { Frame } from "./frame.js";
import { Constant, type Plan, type Planner, runOnce } from "./plan.js";

type Build = Plan["run"];

interface Entry {
  key: Plan;
  value: Plan;
  optional: boolean;
}

/** A literal of constants is made once, and is free. */
function foldOrCharge(build: Build, parts: Plan[], cost: number, planner: Planner): Plan {
  const folded = parts.every(({ constant }) => constant !== undefined) ? runOnce({ run: build }) : undefined;
  if (folded instanceof ErrorValue) return planner.refuse(folded.message);
  return folded === undefined ? new Construction(build, cost) : new Constant(folded);
}

class Construction implements Plan {
  constructor(
    private readonly build: Build,
    private readonly cost: number,
  ) {}

  run(frame: Frame): ValueOrError {
    const value = this.build(frame);
    frame.charge(this.cost);
    return value;
  }
}

export function planList({ items }: ListLiteral, planner: Planner): Plan {
  const parts = items.map(({ value, optional }) => ({ value: planner.plan(value), optional }));
  const build: Build = (frame) => {
    spendOnItems(parts.length);
    const list: Value[] = [];
    for (const { value, optional } of parts) {
      const item = value.run(frame);
      if (item instanceof ErrorValue) return item;
      if (!optional) list.push(item);
      else if (!(item instanceof Optional))
        return fail(`cannot initialize optional list element from non-optional value ${describe(item)}`);
      else if (item.value !== undefined) list.push(item.value);
    }
    return list;
  };
  return foldOrCharge(
    build,
    parts.map(({ value }) => value),
    10,
    planner,
  );
}

function planEntry(key: Plan, { value, optional }: Item, planner: Planner): Entry {
  return { key, value: planner.plan(value), optional };
}

function gather(frame: Frame, entries: Entry[], finish: (builder: MapBuilder) => ValueOrError): ValueOrError {
  const builder = new MapBuilder();
  for (const entry of entries) {
    const key = entry.key.run(frame);
    if (key instanceof ErrorValue) return key;
    const value = entry.value.run(frame);
    if (value instanceof ErrorValue) return value;
    if (key instanceof Bytes) return UNHASHABLE;
    if (!entry.optional) builder.set(key, value);
    else if (!(value instanceof Optional))
      return fail(`cannot initialize optional entry '${describe(key)}' from non-optional value ${describe(value)}`);
    else if (value.value === undefined) builder.delete(key);
    else builder.set(key, value.value);
  }
  return finish(builder);
}

export function planMap(map: MapLiteral, planner: Planner): Plan {
  const entries = map.entries.map((entry) => planEntry(planner.plan(entry.key), entry, planner));
  return foldOrCharge(
    (frame) => gather(frame, entries, buildMap),
    entries.flatMap(({ key, value }) => [key, value]),
    30,
    planner,
  );
}

export function planInitializer({ name, fields, type }: Initializer, planner: Planner): Plan {
  const construct = type?.traits.construct ?? planner.refuse(`unknown type: ${name}`);
  const entries = fields.map((field) => planEntry(new Constant(field.name), field, planner));
  const finish = (builder: MapBuilder): ValueOrError => construct(builder.toFields() ?? {});
  return new Construction((frame) => gather(frame, entries, finish), 40);
}
