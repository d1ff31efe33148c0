import { InputError, type Json, MAX_DEPTH, type MaybePromise } from "@pratique/core";

/** An object of the greatest depth can lie in an AdmissionReview in a List. */
export const MAX_FILE_DEPTH = MAX_DEPTH + 4;

/** The path to each key that a map has for a second time. */
export type DuplicateKeys = (string | number)[][];

/** More would tell the reader nothing, and each costs as much as it is deep. */
export const MAX_DUPLICATES = 100;

/** One top-level value of a file, and where its parts begin. */
export interface ParsedValue {
  value: Json;
  line: number;
  /** Of the entries of its `items`, for a List. */
  itemLines: readonly number[];
  duplicates?: DuplicateKeys;
}

export class ParseError extends Error {
  override readonly name = "ParseError";

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** Runs a parser with a way to spell a line as `name:line`, and puts that in front of its `ParseError`. */
export async function located<T>(
  text: string,
  name: string,
  parse: (sourceAt: (line: number) => string) => MaybePromise<T>,
): Promise<T> {
  const sourceAt = (line: number): string => `${name}:${line}`;
  try {
    const nul = text.indexOf("\0");
    if (nul !== -1) throw new ParseError("holds a NUL; save it as UTF-8 text", lineFinder(text)(nul));
    return await parse(sourceAt);
  } catch (cause) {
    if (!(cause instanceof ParseError)) throw cause;
    throw new InputError(`${sourceAt(cause.line)}: ${cause.message}`, { cause });
  }
}

export function lineFinder(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  let last = 0;
  return (offset) => {
    // Offsets come in order, but for that of an error, which keeps the whole walk linear.
    if (offset < last) [line, lineEnd] = [1, text.indexOf("\n")];
    last = offset;
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    return line;
  };
}
