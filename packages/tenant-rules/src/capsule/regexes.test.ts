import { expect, test } from "vitest";
import { findsRegex, matchesKey } from "../patterns.js";
import { imageRegexFor, keyPatternFor } from "./regexes.js";

/** Every string of up to five of these characters. */
function stringsOf(characters) {
  let level = [""];
  return Array.from({ length: 5 }).flatMap(
    () => (level = level.flatMap((text) => [...characters].map((one) => text + one))),
  );
}

test.each([
  ".*\\.b",
  "^a",
  "b$",
  "^a.b$|^b",
  "(a|b)\\.a",
  "[^a]+b",
  "\\W",
  "\\Sb",
  "(?i)A$|B\\.",
  "a[+-9]b",
  "a*",
  "\\bb",
])("the host pattern %s admits exactly the images whose host it matches", (source) => {
  const [ofHost, ofImage] = [findsRegex(source), findsRegex(imageRegexFor(source))];
  const images = stringsOf("ab./").filter((image) => !image.startsWith("/"));
  const wrong = images.filter((image) => ofImage(image) !== (image.includes("/") && ofHost(image.split("/")[0])));
  expect(wrong).toEqual([]);
});

test.each(["(a$|b)", "a/b", "a\\z", "\\Qa.b\\E", "a(?i)b|c"])("the host pattern %s is not rewritten", (source) => {
  expect(imageRegexFor(source)).toBeUndefined();
});

test.each([".*.b", "^a*b$", "a\\.*b", "[a*]b", "a\\*", "^(ab)*$", "a|^b", "a*?b"])(
  "the key pattern for %s matches exactly the keys in which it finds a match",
  (source) => {
    const [finds, matches] = [findsRegex(source), matchesKey(keyPatternFor(source))];
    expect(stringsOf("ab.*").filter((key) => matches(key) !== finds(key))).toEqual([]);
  },
);
