import { decode } from "@jridgewell/sourcemap-codec";

/** A line break after one of these would end the statement. */
const BINDS_TO_NEXT = /\b(return|throw|yield|async|using|break|continue) *$/;

/**
 * Breaks code that esbuild has put on one line, so that each token is on the line that it has in the source. Stack
 * traces then need no source map, which Node applies only for a whole process, and at a cost to every error.
 */
export function onSourceLines({ code, map }: { code: string; map: string }): string {
  const [tokens = []] = decode((JSON.parse(map) as { mappings: string }).mappings);
  const parts: string[] = [];
  let [line, start] = [0, 0];
  for (const [column, , sourceLine = 0] of tokens) {
    if (sourceLine <= line || BINDS_TO_NEXT.test(code.slice(Math.max(0, column - 10), column))) continue;
    parts.push(code.slice(start, column), "\n".repeat(sourceLine - line));
    [line, start] = [sourceLine, column];
  }
  return parts.join("") + code.slice(start);
}
