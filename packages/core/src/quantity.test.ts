import fc from "fast-check";
import { expect, test } from "vitest";
import { Quantity } from "./quantity.js";

const q = (text) => Quantity.parse(text);

test.each([
  ["1.5Gi", "1536Mi"],
  ["0.5", "500m"],
  ["1000m", "1"],
  ["1024Ki", "1Mi"],
  ["0.5Ki", "512"],
  ["1.5Ki", "1536"],
  ["12e6", "12e6"],
  ["1E4", "10e3"],
  ["1E", "1E"],
  ["+007k", "7k"],
  ["-1500M", "-1500M"],
  ["0Gi", "0"],
  [".5", "500m"],
  ["5.", "5"],
  ["1e-12", "1e-9"],
  ["-0.0000000001", "-1n"],
  ["9Ei", "9223372036854775807"],
  [0.25, "250m"],
  ["Ki", "0"],
])("%s is canonically %s", (text, canonical) => {
  expect(q(text).toString()).toBe(canonical);
});

test.each([
  ["", "must match"],
  ["1 Gi", "must match"],
  ["1.2.3", "must match"],
  ["1GB", "must match"],
  ["1K", "suffix"],
  ["1e", "suffix"],
  ["1Mi5", "suffix"],
  ["1-2", "suffix"],
  ["Ei", "numeric part"],
  ["1".repeat(10_001), "at most 10000"],
])("refuses %j", (text, reason) => {
  expect(() => q(text)).toThrow(reason);
  expect(Quantity.tryParse(text)).toBeUndefined();
});

test("arithmetic is exact and keeps the first notation that is not zero's", () => {
  expect(String(q("0.1").add(q("0.2")))).toBe("300m");
  expect(String(Quantity.ZERO.add(q("1Gi")).subtract(q("512Mi")))).toBe("512Mi");
  expect(String(q("1Gi").multiply(1.5))).toBe("1536Mi");
  expect(String(q("100m").multiply("0.1"))).toBe("10m");
  expect(String(q("1n").multiply(0.5))).toBe("1n");
  expect(String(q("1Mi").inNotation("DecimalSI"))).toBe("1048576");
  expect(() => q("1").multiply("lots")).toThrow("not a decimal");
});

test("is an integer only when it is spelled as one", () => {
  expect(["5k", "1Gi", "1000m", "1.0", "1.5Gi", "10E"].map((text) => q(text).toInt64())).toEqual([
    5000n,
    2n ** 30n,
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
});

test("a vast exponent is compared without being written out", () => {
  expect(q("1e999999999").compare(q("8Ei"))).toBe(1);
  expect(q("-1e999999999").compare(q("-1"))).toBe(-1);
  expect(String(q("1e-999999999"))).toBe("1e-9");
  expect(() => q("1e999999999").add(q("1"))).toThrow("more than 10000 digits");
});

test("formatting and subtraction lose nothing", () => {
  const quantity = fc
    .tuple(
      fc.integer({ min: -99999, max: 99999 }),
      fc.constantFrom("", ".5", ".125"),
      fc.constantFrom("", "u", "m", "G", "Ki", "Gi", "e5"),
    )
    .map((parts) => q(parts.join("")));
  fc.assert(
    fc.property(
      quantity,
      quantity,
      (a, b) =>
        q(String(a.add(b)))
          .subtract(b)
          .compare(a) === 0,
    ),
    { seed: 1 },
  );
});

test.each([
  ["333m", "1.5", 3, "499m"],
  ["500m", "2", 3, "1"],
  ["1m", "1.999999999", 3, "1m"],
  ["1Gi", "1.5", 0, "1536Mi"],
  ["1G", "1500m", 0, "1500M"],
  ["1Gi", "1.1", 0, "1181116006"],
])("multiplyDown: %s × %s to %i places is %s", (amount, factor, decimals, want) => {
  expect(Quantity.parse(amount).multiplyDown(Quantity.parse(factor), decimals).toString()).toBe(want);
});

test("a text gives the same amount or error each time, however many others were read in between", () => {
  for (let round = 0; round < 2; round++) {
    for (let i = 1; i < 1000; i++) expect([String(q(`${i}Mi`)), String(q(`${i}Mi`))]).toEqual([`${i}Mi`, `${i}Mi`]);
    expect(() => q("1MiB")).toThrow("must match the regular expression");
    expect(Quantity.tryParse("1MiB")).toBeUndefined();
  }
});
