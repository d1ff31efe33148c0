import { spend } from "../meter.js";
import { Keyed } from "./maps.js";
import type { Type } from "./types.js";
import type { List, ValueOrError, Value } from "./value.js";

/** An object whose fields are computed when they are first read, and then kept: a policy's `variables`. */
export class LazyObject extends Keyed {
  readonly #computed: (ValueOrError | undefined)[];

  constructor(
    private readonly objectType: Type,
    private readonly names: readonly string[],
    private readonly compute: (name: string) => ValueOrError,
  ) {
    super();
    this.#computed = new Array<ValueOrError | undefined>(names.length);
  }

  override get type(): Type {
    return this.objectType;
  }

  get(name: Value): ValueOrError | undefined {
    const index = typeof name === "string" ? this.names.indexOf(name) : -1;
    spend(this.names.length >> 2);
    if (index === -1) return undefined;
    const value = this.#computed[index];
    return value === undefined ? (this.#computed[index] = this.compute(name as string)) : value;
  }

  keys(): List {
    return this.names;
  }

  equals(other: Value): boolean {
    return other === this;
  }
}
