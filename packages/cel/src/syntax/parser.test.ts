import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  [
    "1 +",
    "1:4: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}",
  ],
  ["(true", "1:6: Syntax error: missing ')' at '<EOF>'"],
  ["a = 1", "1:3: Syntax error: token recognition error at: '= '"],
  ["'abc", "1:1: Syntax error: token recognition error at: ''abc'"],
  ["a b", "1:3: Syntax error: extraneous input 'b' expecting <EOF>"],
  ["a b c", "1:3: Syntax error: mismatched input 'b' expecting <EOF>"],
  ["[1 2]", "1:4: Syntax error: extraneous input '2' expecting {']', ','}"],
  ["f(1 2)", "1:5: Syntax error: extraneous input '2' expecting ')'"],
  [
    "f(1,",
    "1:5: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}",
  ],
  ["{1}", "1:3: Syntax error: mismatched input '}' expecting ':'"],
  [
    "{1:}",
    "1:4: Syntax error: mismatched input '}' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}",
  ],
  ["a.", "1:3: Syntax error: no viable alternative at input '.'"],
  ["a.true", "1:3: Syntax error: mismatched input 'true' expecting IDENTIFIER"],
  ["a.1", "1:2: Syntax error: extraneous input '.1' expecting <EOF>"],
  ["a[1", "1:4: Syntax error: missing ']' at '<EOF>'"],
  ["1 ? 2", "1:6: Syntax error: mismatched input '<EOF>' expecting ':'"],
  [
    "true ? 1 :",
    "1:11: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}",
  ],
  [
    "!",
    "1:2: Syntax error: extraneous input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}",
  ],
  ["-", "1:2: Syntax error: no viable alternative at input '-'"],
  ["-!true", "1:2: Syntax error: no viable alternative at input '-!'"],
  ["!-1", "1:1: found no matching overload for '!_' applied to '(int)'"],
  ["!-a", "1:3: Syntax error: no viable alternative at input '-a'"],
  ["--1", "1", 0],
  ["- -1", "1", 0],
  ["'\\q'", "1:1: Syntax error: token recognition error at: ''\\q'"],
  ["a & b", "1:3: Syntax error: token recognition error at: '& '"],
  ["a.`b`", "1:3: unsupported syntax: '`'"],
  ["if", "1:1: reserved identifier: if"],
  ["a.in", "1:3: Syntax error: no viable alternative at input '.in'"],
  ["[,]", "[]", 0],
  ["{,}", "{}", 0],
  ["[1,,]", "1:4: Syntax error: extraneous input ',' expecting ']'"],
  ["0x", "1:2: Syntax error: extraneous input 'x' expecting <EOF>"],
  ["1u2", "1:3: Syntax error: extraneous input '2' expecting <EOF>"],
  ["99999999999999999999", "1:1: invalid int literal"],
  ["1e999", "1:1: invalid double literal"],
  ["b'\\u0041'", "1:1: unable to unescape string"],
  ["'\\ud800'", "1:1: invalid unicode code point"],
  ["has(a)", "1:5: invalid argument to has() macro"],
  ["has(object.?a)", "1:11: invalid argument to has() macro"],
  ["has(object['a'])", "1:11: invalid argument to has() macro"],
  ["[1].all(1, true)", "1:9: argument must be a simple name"],
  ["[1].map(1, 1)", "1:9: argument is not an identifier"],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
