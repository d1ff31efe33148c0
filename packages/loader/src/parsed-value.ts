import { type Json, MAX_DEPTH } from "@pratique/core";

/** An object of the greatest depth can lie in an AdmissionReview in a List. */
export const MAX_FILE_DEPTH = MAX_DEPTH + 4;

/** One top-level value of a file, and where its parts begin. */
export interface ParsedValue {
  value: Json;
  offset: number;
  /** Of the entries of its `items`, for a List. */
  itemOffsets: readonly number[];
}

export class ParseError extends Error {
  override readonly name = "ParseError";

  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Turns offsets into line numbers. */
export function lineFinder(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  let last = 0;
  return (offset) => {
    // Offsets come in order, or nearly so, which keeps the whole walk linear.
    if (offset < last) [line, lineEnd] = [1, text.indexOf("\n")];
    last = offset;
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    return line;
  };
}
