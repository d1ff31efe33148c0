import { func, type Library, type Overload } from "../library.js";
import { spend } from "../meter.js";
import { checkedInt, compareNumbers, double, floatOf, type Int, magnitudeOf, narrow, Uint } from "../values/numbers.js";
import { BOOL, DOUBLE, DYN, INT, listOf, type Type, UINT } from "../values/types.js";
import { fail, type List, NO_SUCH_OVERLOAD, type Value, type ValueOrError } from "../values/value.js";

const NUMBERS = [INT, UINT, DOUBLE];
/** In cel-go these are macros, which take any number. */
const MAX_OPERANDS = 16;

const bitsOf = (value: Value): bigint => BigInt(magnitudeOf(value) ?? 0);
const wrapped = (type: Type, bits: bigint): Value =>
  type === UINT ? new Uint(BigInt.asUintN(64, bits)) : narrow(BigInt.asIntN(64, bits));

/** `direction` is 1 for the greatest, and -1 for the least. Of equal numbers, the first is taken. */
function extreme(name: string, direction: number): Overload[] {
  function among(values: List): ValueOrError {
    spend(values.length * 4);
    let [best] = values;
    if (best === undefined) return fail(`${name}(list) argument must not be empty`);
    for (const value of values) {
      const order = compareNumbers(value, best);
      if (order === undefined) return NO_SUCH_OVERLOAD;
      if (Number.isNaN(order) && values.length > 1) return fail("NaN values cannot be ordered");
      if (order === direction) best = value;
    }
    return best;
  }
  const run = (...values: Value[]): ValueOrError => among(values);
  return [
    func(name, [listOf(DYN)], DYN, among),
    ...NUMBERS.map((type) => func(name, [type], type, run)),
    ...NUMBERS.flatMap((left) => NUMBERS.map((right) => func(name, [left, right], left === right ? left : DYN, run))),
    ...Array.from({ length: MAX_OPERANDS - 2 }, (_, i) => func(name, new Array<Type>(i + 3).fill(DYN), DYN, run)),
  ];
}

const ofDouble = (name: string, run: (value: number) => number): Overload =>
  func(`math.${name}`, [DOUBLE], DOUBLE, (value: Value) => double(run(floatOf(value))));

const testOfDouble = (name: string, run: (value: number) => boolean): Overload =>
  func(`math.${name}`, [DOUBLE], BOOL, (value: Value) => run(floatOf(value)));

function bitwise(type: Type): Overload[] {
  const binary = (name: string, run: (left: bigint, right: bigint) => bigint): Overload =>
    func(`math.${name}`, [type, type], type, (left: Value, right: Value) =>
      wrapped(type, run(bitsOf(left), bitsOf(right))),
    );
  // A shift to the right brings in zeros, whatever the sign.
  const shift = (name: string, run: (bits: bigint, by: bigint) => bigint): Overload =>
    func(`math.${name}`, [type, INT], type, (value: Value, by: Int) =>
      by < 0
        ? fail(`math.${name}() negative offset: ${by}`)
        : wrapped(type, by > 63 ? 0n : run(BigInt.asUintN(64, bitsOf(value)), BigInt(by))),
    );
  return [
    binary("bitAnd", (left, right) => left & right),
    binary("bitOr", (left, right) => left | right),
    binary("bitXor", (left, right) => left ^ right),
    func("math.bitNot", [type], type, (value: Value) => wrapped(type, ~bitsOf(value))),
    shift("bitShiftLeft", (bits, by) => bits << by),
    shift("bitShiftRight", (bits, by) => bits >> by),
  ];
}

/** Halves go away from zero. */
export const roundHalfAway = (value: number): number => Math.sign(value) * Math.round(Math.abs(value));

/** cel-go's `math`, which Kubernetes lacks. */
export function mathLibrary(): Library {
  return {
    overloads: [
      ...extreme("math.greatest", 1),
      ...extreme("math.least", -1),
      ofDouble("ceil", Math.ceil),
      ofDouble("floor", Math.floor),
      ofDouble("round", roundHalfAway),
      ofDouble("trunc", Math.trunc),
      ofDouble("abs", Math.abs),
      ofDouble("sign", Math.sign),
      testOfDouble("isInf", (value) => Math.abs(value) === Infinity),
      testOfDouble("isNaN", Number.isNaN),
      testOfDouble("isFinite", Number.isFinite),
      func("math.abs", [INT], INT, (value: Int) => (value < 0 ? checkedInt(-BigInt(value)) : value)),
      func("math.abs", [UINT], UINT, (value: Uint) => value),
      func("math.sign", [INT], INT, (value: Int) => Math.sign(Number(value))),
      func("math.sign", [UINT], UINT, ({ value }: Uint) => new Uint(value > 0n ? 1n : 0n)),
      ...NUMBERS.map((type) => func("math.sqrt", [type], DOUBLE, (value: Value) => double(Math.sqrt(floatOf(value))))),
      ...bitwise(INT),
      ...bitwise(UINT),
    ],
  };
}
