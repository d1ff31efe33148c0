import { equals } from "./equality.js";
import { OPTIONAL, type Type } from "./types.js";
import { CelObject, type ErrorValue, type Value } from "./value.js";

export class Optional extends CelObject {
  static readonly NONE = new Optional(undefined);

  /** Undefined is `optional.none()`. */
  constructor(readonly value: Value | undefined) {
    super();
  }

  get type(): Type {
    return OPTIONAL;
  }

  equals(other: Value): boolean | ErrorValue {
    if (!(other instanceof Optional)) return false;
    if (this.value === undefined || other.value === undefined) return this.value === other.value;
    return equals(this.value, other.value);
  }
}
