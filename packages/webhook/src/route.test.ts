import { expect, test } from "vitest";
import { parseRoute } from "./route.js";

test.each([
  ["", 8900],
  ["?timeout=1s", 500],
  ["?timeout=2s", 900],
  ["?timeout=30s", 28_900],
  ["?a=b&timeout=5s&c=d", 3900],
  ["?timeout=99999999999999999999s", 28_900],
  ["?timeout=soon", 8900],
  ["?timeout=0s", 8900],
  ["?mytimeout=1s", 8900],
])("/validate%s is answered within %i ms", (query, answerWithinMs) => {
  expect(parseRoute(`/validate${query}`)).toEqual({ phase: "validate", answerWithinMs });
});
