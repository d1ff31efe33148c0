import { BigIntegerMask } from "./big-integers.js";
import type { Json } from "./json.js";

/** The deepest nesting that Pratique reads. Recursive code is safe below it. */
export const MAX_DEPTH = 256;

/** Longer texts are measured before they are parsed, since `JSON.parse` would build every level first. */
const SCAN_FROM_LENGTH = 65_536;

export class NestingError extends Error {
  override readonly name = "NestingError";

  constructor(maxDepth: number) {
    super(`nested more than ${maxDepth} levels deep`);
  }
}

/**
 * `JSON.parse`, except that integers beyond 2^53 become bigints.
 * Throws a `SyntaxError` or a `NestingError`.
 */
export function parseJson(text: string, maxDepth: number = MAX_DEPTH): Json {
  if (text.length > SCAN_FROM_LENGTH) {
    if (maxDepth !== Infinity && nestsDeeperThan(text, maxDepth)) throw new NestingError(maxDepth);
    // Looking at the text first spares building a large tree twice.
    return /\d{16}/.test(text) ? parseExactly(text) : (JSON.parse(text) as Json);
  }
  const value = JSON.parse(text) as Json;
  return holdsRoundedInteger(value, maxDepth, maxDepth) ? parseExactly(text) : value;
}

/** `JSON.stringify`, except that bigints are written as their digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch (error) {
    if (!isBigIntegerError(error)) throw error;
    const mask = new BigIntegerMask();
    return mask.revealDigits(JSON.stringify(mask.hide(value), undefined, indent));
  }
}

/** Whether `JSON.stringify` threw because it met a bigint. V8 gives this error no code. */
export function isBigIntegerError(error: unknown): boolean {
  return error instanceof TypeError && error.message.includes("BigInt");
}

/** Also enforces the depth, so it visits every value even after a hit. */
function holdsRoundedInteger(value: Json | undefined, levelsLeft: number, maxDepth: number): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (levelsLeft === 0) throw new NestingError(maxDepth);
  let found = false;
  if (Array.isArray(value)) {
    for (const item of value) found = holdsRoundedInteger(item, levelsLeft - 1, maxDepth) || found;
  } else {
    for (const key in value) {
      const child = value[key];
      if (typeof child !== "string") found = holdsRoundedInteger(child, levelsLeft - 1, maxDepth) || found;
    }
  }
  return found;
}

function parseExactly(text: string): Json {
  const mask = new BigIntegerMask();
  // A number takes a colon after it along, lest masking turn it into a valid key.
  const token = /"|-?\d[\d.eE+-]*(\s*:)?/g;
  let masked = "";
  let copiedTo = 0;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [digits] = found;
    if (digits === '"') {
      token.lastIndex = endOfJsonString(text, found.index) + 1;
    } else if (/^-?[1-9]\d{15,307}$/.test(digits) && !Number.isSafeInteger(Number(digits))) {
      masked += text.slice(copiedTo, found.index) + mask.hideDigits(digits);
      copiedTo = token.lastIndex;
    }
  }
  const value = JSON.parse(masked + text.slice(copiedTo)) as Json;
  return copiedTo === 0 ? value : mask.reveal(value);
}

function nestsDeeperThan(text: string, maxDepth: number): boolean {
  let depth = 0;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (char === '"') i = endOfJsonString(text, i);
    else if (char === "}" || char === "]") depth--;
    else if ((char === "{" || char === "[") && ++depth > maxDepth) return true;
  }
  return false;
}

/** The index of the quote that closes the string opened at `start`. */
export function endOfJsonString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
