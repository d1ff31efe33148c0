import { messageOf } from "@pratique/core";
import { RE2JS } from "re2js";

export type TextTest = (text: string) => boolean;

/** Why RE2 refuses this; undefined if it does not. */
export function regexProblem(source: string): string | undefined {
  try {
    RE2JS.compile(source);
    return undefined;
  } catch (error) {
    return `is not valid RE2: ${messageOf(error)}`;
  }
}

export function quoteRegex(text: string): string {
  // Spaces too, or those at the ends of an `exp` would be trimmed.
  return RE2JS.quote(text).replace(/\s/gu, (space) => `\\x{${space.charCodeAt(0).toString(16)}}`);
}

/** Not anchored. Compiled when it is first used, so that an idle Tenant costs no program. */
export function findsRegex(source: string): TextTest {
  let regex: RE2JS | undefined;
  return (text) => (regex ??= RE2JS.compile(source)).test(text);
}

export function isKeyPattern(key: string): boolean {
  return /[*[\](){}+?|^$\\]/.test(key);
}

/** The regex that a key under `labels` or `annotations` stands for. */
export function keyRegex(key: string): string {
  return key.replace(/(?<!\.)\*/g, ".*");
}

export function matchesKey(key: string): TextTest {
  let regex: RE2JS | undefined;
  const matches: TextTest = (text) => (regex ??= RE2JS.compile(keyRegex(key))).testExact(text);
  if (isKeyPattern(key)) return matches;
  // Only its dots are special, and each stands for one character.
  return (text) => text === key || (text.length === key.length && key.includes(".") && matches(text));
}

/** `*` stands for any run of characters. */
export function matchesGlob(glob: string): TextTest {
  if (!glob.includes("*")) return (text) => text === glob;
  return findsRegex(`^${glob.split("*").map(quoteRegex).join(".*")}$`);
}
