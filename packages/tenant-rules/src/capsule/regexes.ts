import { findsRegex } from "../patterns.js";

/** An escape, a character class or one other character of an RE2 expression. */
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\x..|\\[pP].|\\[0-7]{2,3}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|./gsu;
const HOST_CHARACTERS = Array.from("-._:0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

const tokensOf = (source: string): string[] => source.match(TOKEN) ?? [];

/** A key of a metadata rule that matches the keys in which `source` finds a match. */
export function keyPatternFor(source: string): string {
  // In a key, any `*` that follows no `.` stands for `.*`.
  const plain = tokensOf(source).map((token, i, tokens) => {
    if (token === "*") return tokens[i - 1] === "." ? token : "{0,}";
    return token.replace(/\\?\*|(\\.)/gs, (_, escape?: string) => escape ?? "\\x2a");
  });
  return `.*(?:${plain.join("")}).*`;
}

/**
 * Capsule searches an image's host, and our rules search the whole image. The expression that this gives cannot reach
 * past the first slash, or `.*\.corp` would admit `evil.example/a.corp/app`. Undefined if it cannot be written.
 */
export function imageRegexFor(hostRegex: string): string | undefined {
  // A flag holds across `|`, so it goes in front of the whole.
  const [, flags = "", rest = ""] = /^(\(\?[ims]+\))?(.*)$/s.exec(hostRegex) ?? [];
  const written: string[] = [];
  for (const tokens of alternativesOf(tokensOf(rest))) {
    const endsHost = tokens.at(-1) === "$";
    const inHost = (endsHost ? tokens.slice(0, -1) : tokens).map((token) => withoutSlash(token));
    if (inHost.includes(undefined) || /\(\?[imsU-]+\)/.test(inHost.join(""))) return undefined;
    const body = inHost.join("");
    written.push(`${body.startsWith("^") ? "" : "^[^/]*"}${body}${endsHost ? "" : "[^/]*"}/`);
  }
  return `(?:${flags}${written.join("|")})`;
}

function alternativesOf(tokens: readonly string[]): string[][] {
  const alternatives: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === "|" && depth === 0) alternatives.push([]);
    else alternatives.at(-1)?.push(token);
  }
  return alternatives;
}

function withoutSlash(token: string): string | undefined {
  if (/^(\$|\\[zQC])/.test(token)) return undefined;
  if (token === ".") return "[^/]";
  if (!/^[[\\/]/.test(token)) return token;
  const matches = findsRegex(`^${token}$`);
  if (!matches("/")) return token;
  const others = HOST_CHARACTERS.filter((character) => matches(character));
  return others.length > 0 ? `[${others.join("")}]` : undefined;
}
