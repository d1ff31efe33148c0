import { tests as conformance } from "@bufbuild/cel-spec/testdata/conformance.js";
import { describe, expect, test } from "vitest";
import { exclusionOf, EXCLUSIONS } from "./cel-spec-exclusions.fixture.js";
import { Environment } from "./environment.js";
import * as cel from "./index.js";
import { LIBRARIES_SINCE } from "./kubernetes.js";
import { uniformLiteralsLibrary } from "./libraries/literal-checks.js";
import { buildMap } from "./values/equality.js";
import { isMap, keysOf, lookUp, MapBuilder } from "./values/maps.js";
import { narrow } from "./values/numbers.js";
import { shortName } from "./values/types.js";

// The language at large allows mixed lists and maps; Kubernetes does not.
const libraries = LIBRARIES_SINCE.flatMap(([, ...brought]) => brought).filter(
  (library) => library !== uniformLiteralsLibrary,
);
const base = Environment.empty(true).extend(...libraries, cel.bindingsLibrary, cel.encodersLibrary, cel.mathLibrary());

const PRIMITIVES = {
  BOOL: cel.BOOL,
  INT64: cel.INT,
  UINT64: cel.UINT,
  DOUBLE: cel.DOUBLE,
  STRING: cel.STRING,
  BYTES: cel.BYTES,
};

function typeFrom(type) {
  if (type.listType) return cel.listOf(typeFrom(type.listType.elemType));
  if (type.mapType) return cel.mapOf(typeFrom(type.mapType.keyType), typeFrom(type.mapType.valueType));
  return "null" in type ? cel.NULL : (PRIMITIVES[type.primitive] ?? cel.DYN);
}

function valueFrom(message) {
  const [[kind, value]] = Object.entries(message);
  switch (kind) {
    case "int64Value":
      return narrow(BigInt(value));
    case "uint64Value":
      return new cel.Uint(BigInt(value));
    case "doubleValue":
      return cel.double(Number(value));
    case "bytesValue":
      return new cel.Bytes(Buffer.from(value, "base64"));
    case "typeValue":
      return cel.libraryType(value);
    case "listValue":
      return (value.values ?? []).map(valueFrom);
    case "mapValue": {
      const builder = new MapBuilder();
      for (const entry of value.entries ?? []) builder.set(valueFrom(entry.key), valueFrom(entry.value));
      return buildMap(builder);
    }
    default:
      return value;
  }
}

/** A form in which values are equal only if their types are too. The cases' JSON cannot tell -0 from 0. */
function comparable(value) {
  if (Array.isArray(value)) return value.map(comparable);
  if (isMap(value)) return new Set(keysOf(value).map((key) => [comparable(key), comparable(lookUp(value, key))]));
  const { kind } = cel.typeOf(value);
  if (kind === "double") return { double: (value.value ?? value) + 0 };
  return kind === "type" ? { type: value.name } : value;
}

/** Throws if the engine's answer is not the case's. */
function run({ original, type, error }) {
  const variables = Object.fromEntries(
    (original.typeEnv ?? []).filter(({ ident }) => ident).map(({ name, ident }) => [name, typeFrom(ident.type)]),
  );
  const values = Object.fromEntries(
    Object.entries(original.bindings ?? {}).map(([name, { value }]) => [name, valueFrom(value)]),
  );
  let program;
  try {
    program = base.extend({ variables }).compile(original.expr);
  } catch (thrown) {
    // Kubernetes checks every expression and computes its constants, so some errors come before evaluation.
    if (original.evalError && thrown instanceof cel.CompileError) return expect(thrown.stage).not.toBe("syntax");
    throw thrown;
  }
  if (type && !error) expect(shortName(program.resultType)).toBe(type);
  if (original.checkOnly) return;
  const result = program.evaluate(values);
  if (original.evalError) return expect(result.error).toBeTypeOf("string");
  expect(result.error).toBeUndefined();
  expect(comparable(result.value)).toEqual(
    comparable(valueFrom(original.value ?? original.typedResult?.result ?? { boolValue: true })),
  );
}

function casesIn(suite, path) {
  return [
    ...(suite.tests ?? []).map((each) => ({ ...each, path: `${path}/${each.original.name}` })),
    ...(suite.suites ?? []).flatMap((inner) => casesIn(inner, path ? `${path}/${inner.name}` : inner.name)),
  ];
}

const cases = casesIn(conformance, "");

describe("cel-spec", () => {
  test.each(cases.filter((each) => !exclusionOf(each)).map((each) => [each.path, each]))("%s", (_path, each) =>
    run(each),
  );

  test.each(EXCLUSIONS)("leaves out cases that fail because $reason", (exclusion) => {
    expect(() => cases.filter((each) => exclusionOf(each) === exclusion).forEach(run)).toThrow();
  });
});
