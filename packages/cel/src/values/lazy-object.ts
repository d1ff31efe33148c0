import { Keyed } from "./maps.js";
import type { Type } from "./types.js";
import type { List, Outcome, Value } from "./value.js";

/** An object whose fields are computed when they are first read, and then kept: a policy's `variables`. */
export class LazyObject extends Keyed {
  readonly #computed = new Map<string, Outcome>();

  constructor(
    private readonly objectType: Type,
    private readonly names: readonly string[],
    private readonly compute: (name: string) => Outcome,
  ) {
    super();
  }

  override get type(): Type {
    return this.objectType;
  }

  get(name: Value): Outcome | undefined {
    if (typeof name !== "string") return undefined;
    let value = this.#computed.get(name);
    if (value === undefined && this.names.includes(name)) this.#computed.set(name, (value = this.compute(name)));
    return value;
  }

  keys(): List {
    return this.names;
  }

  equals(other: Value): boolean {
    return other === this;
  }
}
