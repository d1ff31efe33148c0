import { InputError } from "@pratique/core";

export interface Issue {
  message: string;
  /** An offset into the source. Absent if the fault is in the whole. */
  at?: number;
}

/**
 * - `syntax` and `check`: the message has a position and a caret for each issue.
 * - `result`: the expression is sound, but not of a required type.
 * - `program`: a constant in it, such as `int('x')`, cannot be computed.
 */
export type CompileStage = "syntax" | "check" | "result" | "program";

const MAX_ISSUES_SHOWN = 100;
const MAX_LINE_SHOWN = 16_384;

/** An expression that cannot be used. The message is in the API server's words. */
export class CompileError extends InputError {
  override readonly name: string = "CompileError";

  constructor(
    readonly stage: CompileStage,
    readonly issues: readonly Issue[],
    source: string,
  ) {
    super(stage === "syntax" || stage === "check" ? show(issues, source) : (issues[0]?.message ?? ""));
  }
}

function show(issues: readonly Issue[], source: string): string {
  const shown = issues.slice(0, MAX_ISSUES_SHOWN).sort((a, b) => (a.at ?? -1) - (b.at ?? -1));
  const lines = shown.map((issue) => showOne(issue, source));
  if (issues.length > shown.length) lines.push(`${issues.length - shown.length} more errors were truncated`);
  return lines.join("\n");
}

function showOne({ message, at }: Issue, source: string): string {
  if (at === undefined) return `ERROR: <input>:-1:0: ${message}`;
  const linesBefore = source.slice(0, at).split("\n");
  const before = linesBefore.at(-1) ?? "";
  const after = source.slice(at).split("\n", 1)[0] ?? "";
  const characters = Array.from(before);
  const heading = `ERROR: <input>:${linesBefore.length}:${characters.length + 1}: ${message}`;
  if (source === "" || Buffer.byteLength(before + after) > MAX_LINE_SHOWN) return heading;
  const dots = characters.map((char) => (char > "\x7f" ? "．" : ".")).join("");
  return `${heading}\n | ${(before + after).replaceAll("\t", " ")}\n | ${dots}${after.charAt(0) > "\x7f" ? "＾" : "^"}`;
}
