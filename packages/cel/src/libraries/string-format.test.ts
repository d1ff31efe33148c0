import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  [
    "'%d'.format([1.0])",
    "1:14: error during formatting: decimal clause can only be used on integers, was given double",
  ],
  ["'%s %s'.format([1])", "1:15: index 1 out of range"],
  ["'%s'.format([1, 2])", "1:12: too many arguments supplied to string.format (expected 1, got 2)"],
  ["'%'.format([1])", "1:11: unexpected end of string"],
  ["'%z'.format([1])", '1:12: could not parse formatting clause: unrecognized formatting clause "z"'],
  [
    "'%.'.format([1])",
    "1:12: could not parse formatting clause: error while parsing precision: could not find end of precision specifier",
  ],
  [
    "'%.f'.format([1.0])",
    '1:13: could not parse formatting clause: error while parsing precision: error while converting precision to integer: strconv.Atoi: parsing "": invalid syntax',
  ],
  [
    "'%s'.format([[ip('::1')]])",
    "1:17: error during formatting: string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps, was given net.IP",
  ],
  ["'%f'.format([1234567.891])", '"1,234,567.891000"', 1],
  ["'%.0f'.format([2.5])", '"2"', 1],
  ["'%.0f'.format([3.5])", '"4"', 1],
  ["'%.2f'.format([0.125])", '"0.12"', 1],
  ["'%.2f'.format([1.005])", '"1.00"', 1],
  ["'%.20f'.format([0.1])", '"0.10000000000000000555"', 1],
  ["'%f'.format([1e25])", '"10,000,000,000,000,000,905,969,664.000000"', 1],
  ["'%f'.format([-0.0])", '"0.000000"', 1],
  ["'%.1f'.format([-0.01])", '"-0.0"', 1],
  ["'%f %f %f'.format(['NaN', 'Infinity', '-Infinity'])", '"NaN ∞ -∞"', 1],
  [
    "'%f'.format(['a'])",
    "! error during formatting: fixed-point clause can only be used on doubles, was given string",
    1,
  ],
  ["'%e'.format([1052.032911275])", '"1.052033×10⁰³"', 1],
  ["'%.2e'.format([0.000012345])", '"1.234500×10⁻⁰⁵"', 1],
  ["'%.25e'.format([1.5])", '"            1.500000×10⁰⁰"', 1],
  ["'%e'.format([0.0])", '"0.000000×10⁰⁰"', 1],
  ["'%e'.format([-1e100])", '"-1.000000×10¹⁰⁰"', 1],
  ["'%e'.format([9.9999999])", '"1.000000×10⁰¹"', 1],
  ["'%e'.format(['Infinity'])", '"     ∞"', 1],
  ["'%.9e'.format(['NaN'])", '"      NaN"', 1],
  ["'%x %X %x %o %b %b'.format([-255, 'hé', b'\\xff', -8, 5u, true])", '"-ff 68C3A9 ff -10 101 1"', 2],
  [
    "'%s'.format([b'\\xff'])",
    '! error during formatting: could not convert argument "invalid UTF-8 in bytes, cannot convert to string" to string',
    1,
  ],
  [
    "'%s'.format([{'b': 1, 'a': [1.5, null, b'x', 'q\"\\t', duration('1.5s'), timestamp(0), int]}])",
    '"{\\"a\\":[1.500000, null, b\\"x\\", \\"q\\\\\\"\\\\t\\", duration(\\"1.5s\\"), timestamp(\\"1970-01-01T00:00:00Z\\"), int], \\"b\\":1}"',
    1,
  ],
  ["'%s'.format([{2: 1, 10: 2, true: 3}])", '"{10:2, 2:1, true:3}"', 1],
  ["'%s|%s|%s|%s'.format([1e21, 123456789.0, 0.00001, 100000.0])", '"1e+21|1.23456789e+08|1e-05|100000"', 2],
  [
    "'%d'.format([object.kind])",
    "! error during formatting: decimal clause can only be used on integers, was given string",
    13,
  ],
  [
    "'%s'.format([dyn(optional.of(1))])",
    "! error during formatting: string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps, was given optional_type",
    13,
  ],
  ["(object.data.e + '%s%s').format([1])", "! index 1 out of range", 5],
  ["(object.data.e + '%s').format([1, 2])", '"1"', 5],
  ["strings.quote('a\"\\\\\\t\\x01é')", '"\\"a\\\\\\"\\\\\\\\\\\\t\\x01é\\""', 1],
  ["'%s'.format([{1.5: 1}])", "! error during formatting: no formatting function for map key of type double", 1],
  ["[1.0/0.0, 0.0/0.0]", '["+Inf", "NaN"]', 12],
  ["'a\\x01\\u00a0\\u200b😀'", '"a\\x01\\u00a0\\u200b😀"', 0],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
