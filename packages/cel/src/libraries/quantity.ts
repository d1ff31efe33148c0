import { Quantity } from "@pratique/core";
import { attempt, func, method, readingOnce, type Library, type Overload } from "../library.js";
import { spend } from "../meter.js";
import { double, narrow, type Int } from "../values/numbers.js";
import { BOOL, DOUBLE, INT, libraryType, STRING, type Type } from "../values/types.js";
import { CelObject, fail, NO_SUCH_OVERLOAD, type ErrorValue, type ValueOrError, type Value } from "../values/value.js";
import { FLAT_EQUALITY, scanning } from "./costs.js";
import { orderingMethods } from "./ordering-methods.js";

const QUANTITY = libraryType("kubernetes.Quantity", FLAT_EQUALITY);

/** Arithmetic on thousands of digits costs 1 like any other, so it is metered. */
const spendOnDigits = (isVast: boolean): void => spend(isVast ? 100_000 : 100);

const mayBeVast = (text: string): boolean => text.length > 100 || /e[+-]?\d{3}/i.test(text);

class QuantityValue extends CelObject {
  constructor(
    private readonly quantity: Quantity,
    readonly isVast: boolean,
    /** The API server cannot take a sum or difference as the right side of `==`. */
    private readonly isComputed = false,
  ) {
    super();
  }

  get amount(): Quantity {
    spendOnDigits(this.isVast);
    return this.quantity;
  }

  get type(): Type {
    return QUANTITY;
  }

  equals(other: Value): boolean | ErrorValue {
    return other instanceof QuantityValue && !other.isComputed
      ? this.amount.compare(other.amount) === 0
      : NO_SUCH_OVERLOAD;
  }

  override toJson(): string {
    return this.amount.toString();
  }
}

function toQuantity(text: string): ValueOrError {
  const isVast = mayBeVast(text);
  spendOnDigits(isVast);
  return attempt(() => new QuantityValue(Quantity.parse(text), isVast));
}

function isQuantity(text: string): boolean {
  spendOnDigits(mayBeVast(text));
  return Quantity.tryParse(text) !== undefined;
}

function arithmetic(name: string, operation: "add" | "subtract"): Overload[] {
  const run = (value: QuantityValue, other: QuantityValue | Int): ValueOrError => {
    const { amount } = value;
    const isVast = value.isVast || (other instanceof QuantityValue && other.isVast);
    const operand = other instanceof QuantityValue ? other.amount : Quantity.fromInteger(other, "DecimalExponent");
    // The API server subtracts by adding the negation, and in 64 bits the least integer is its own.
    const wrapped = other === -(2n ** 63n) ? attempt(() => amount.add(operand)) : undefined;
    if (wrapped instanceof Quantity && wrapped.toInt64() !== undefined) return new QuantityValue(wrapped, isVast, true);
    return attempt(() => new QuantityValue(amount[operation](operand), isVast, true));
  };
  return [QUANTITY, INT].map((type) => method(name, [QUANTITY, type], QUANTITY, run));
}

function asInteger({ amount }: QuantityValue): ValueOrError {
  const value = amount.toInt64();
  return value === undefined ? fail("cannot convert value to integer") : narrow(value);
}

export const quantityLibrary: Library = {
  overloads: [
    func("quantity", [STRING], QUANTITY, toQuantity, { ...scanning(), specialize: readingOnce(toQuantity) }),
    func("isQuantity", [STRING], BOOL, isQuantity, scanning()),
    func("sign", [QUANTITY], INT, ({ amount }: QuantityValue) => amount.sign),
    method("isInteger", [QUANTITY], BOOL, ({ amount }: QuantityValue) => amount.toInt64() !== undefined),
    method("asInteger", [QUANTITY], INT, asInteger),
    method("asApproximateFloat", [QUANTITY], DOUBLE, ({ amount }: QuantityValue) => double(amount.toNumber())),
    ...arithmetic("add", "add"),
    ...arithmetic("sub", "subtract"),
    ...orderingMethods(QUANTITY, (left: QuantityValue, right: QuantityValue) => left.amount.compare(right.amount)),
  ],
};
