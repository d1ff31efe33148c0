import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["double(object.data.e + '1_0')", "10.000000", 5],
  ["double(object.data.e + '0x1p4')", "16.000000", 5],
  ["double(object.data.e + 'inf')", '"+Inf"', 5],
  ["double(object.data.e + '1e999')", "! type conversion error from 'string' to 'double'", 5],
  ["double(object.data.e + ' 1')", "! type conversion error from 'string' to 'double'", 5],
  ["int(object.data.e + '+5')", "5", 5],
  ["int(object.data.e + '9223372036854775808')", "! type conversion error from 'string' to 'int'", 6],
  ["uint(object.data.e + '+5')", "! type conversion error from 'string' to 'uint'", 5],
  ["bool(object.data.e + 'T')", "true", 5],
  ["bool(object.data.e + 'yes')", "! type conversion error from 'string' to 'bool'", 5],
  ["int(object.data)", "! no such overload: int(map)", 3],
  ["string(object.data)", "! no such overload: string(map)", 3],
  ["string(oldObject)", "! no such overload: string(null_type)", 2],
  ["int(-9223372036854775808.0 + 0.0)", "! integer overflow", 2],
  ["uint(-0.5 + 0.0)", "! unsigned integer overflow", 2],
  ["uint(0 - 1)", "! unsigned integer overflow", 2],
  ["string(b'\\xff' + b'')", "! invalid UTF-8 in bytes, cannot convert to string", 2],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
