import { Optional } from "../values/optional.js";
import { withoutSchema } from "../values/schema-value.js";
import { fail, type ValueOrError } from "../values/value.js";
import type { Frame } from "./frame.js";
import { type Plan, waived } from "./plan.js";

/** The place of a name that is among the program's variables, and not a loop's. */
export const GLOBAL = -1;

export function readName(frame: Frame, name: string, place: number): ValueOrError {
  if (place !== GLOBAL) return frame.locals[place] as ValueOrError;
  const value = frame.variables[name];
  return value === undefined ? fail(`no such attribute(s): ${name}`) : value;
}

export class Name implements Plan {
  constructor(
    readonly name: string,
    readonly place: number,
    private readonly cost = 1,
  ) {}

  run(frame: Frame): ValueOrError {
    frame.cost += this.cost;
    return readName(frame, this.name, this.place);
  }

  waived(): Plan {
    return new Name(this.name, this.place, 0);
  }
}

/** A binding's name. Its value is computed when it is first read. */
export class BoundName implements Plan {
  constructor(
    private readonly place: number,
    private readonly compute: Plan,
    private readonly cost = 1,
  ) {}

  run(frame: Frame): ValueOrError {
    frame.cost += this.cost;
    const value = frame.locals[this.place];
    return value === undefined ? (frame.locals[this.place] = this.compute.run(frame)) : value;
  }

  waived(): Plan {
    return new BoundName(this.place, this.compute, 0);
  }
}

/** Where a `BoundName` is in scope. */
export class Let implements Plan {
  constructor(
    private readonly place: number,
    private readonly body: Plan,
  ) {}

  run(frame: Frame): ValueOrError {
    frame.locals[this.place] = undefined;
    return this.body.run(frame);
  }
}

/** The API server strips a schema's types from an optional's value whenever it reads one from a variable. */
export class OptionalName implements Plan {
  constructor(private readonly name: Plan) {}

  run(frame: Frame): ValueOrError {
    const value = this.name.run(frame);
    return value instanceof Optional && value.value !== undefined ? new Optional(withoutSchema(value.value)) : value;
  }

  waived(): Plan {
    return new OptionalName(waived(this.name));
  }
}
