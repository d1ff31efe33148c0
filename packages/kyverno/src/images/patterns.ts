import { BOOL, type Program, STRING } from "@pratique/cel";
import { failureOf } from "@pratique/cel-policy";
import { InputError, messageOf } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { RE2JS } from "re2js";
import type { Document } from "../kind.js";
import type { Policy } from "../policy.js";
import type { Scope } from "../scope.js";
import type { ImagePolicySpec } from "./spec.js";

/** Whether `matchImageReferences` selects an image. Throws an `ExpressionError` if that cannot be told. */
export type ImageMatcher = (image: string, scope: Scope) => boolean;

/** An expression that finds or selects images has failed. */
export class ExpressionError extends InputError {
  constructor(program: Program, error: string) {
    super(failureOf(program, error));
  }
}

const MATCH_USE = { resultTypes: [BOOL], libraries: [{ variables: { ref: STRING } }] };
const MAX_REMEMBERED = 5000;
const MAX_REMEMBERED_LENGTH = 512;

export function readImageMatcher({ spec, readContext }: Document<ImagePolicySpec>, { compiler }: Policy): ImageMatcher {
  const globs: RE2JS[] = [];
  const programs: Program[] = [];
  spec.matchImageReferences?.forEach(({ glob, expression }, i) => {
    const path = `spec.matchImageReferences[${i}]`;
    if (!glob === !expression)
      readContext.report(violations.forbidden(path, "give exactly one of glob and expression"));
    const program = expression ? compiler.compile(MATCH_USE, expression, `${path}.expression`) : undefined;
    if (program) programs.push(program);
    try {
      if (glob) globs.push(RE2JS.compile(globToRegex(glob), RE2JS.DOTALL));
    } catch (error) {
      readContext.report(violations.invalid(`${path}.glob`, glob, `is not a glob: ${messageOf(error)}`));
    }
  });
  if (globs.length + programs.length === 0) return (image, scope) => !isExcepted(image, scope);

  const remembered = new Map<string, boolean>();
  const matchesGlob = (image: string): boolean => {
    let matches = remembered.get(image);
    if (matches !== undefined) return matches;
    matches = spellingsOf(image).some((spelling) => globs.some((glob) => glob.matches(spelling)));
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    if (image.length <= MAX_REMEMBERED_LENGTH) remembered.set(image, matches);
    return matches;
  };
  const holds = (program: Program, ref: string, scope: Scope): boolean => {
    scope.set("ref", ref);
    const { value, error } = scope.evaluate(program);
    if (typeof value !== "boolean") throw new ExpressionError(program, error ?? "it is not a bool");
    return value;
  };
  return (image, scope) =>
    !isExcepted(image, scope) &&
    (matchesGlob(image) ||
      programs.some((program) => beforeAndAfterPinning(image).some((ref) => holds(program, ref, scope))));
}

/** Whether a PolicyException lists it under `images`. */
function isExcepted(image: string, { subject }: Scope): boolean {
  return subject.context.allowances?.allowedImages?.includes(image) ?? false;
}

/** The syntax of gobwas/glob with no separators, so `*` also crosses `/`. */
function globToRegex(glob: string): string {
  let depth = 0;
  return glob.replace(/\\(.)|\[(!?)([^\]]+)\]|./gs, (token, escaped?: string, negation?: string, members?: string) => {
    if (escaped !== undefined) return RE2JS.quote(escaped);
    if (members !== undefined) return `[${negation ? "^" : ""}${members.replace(/[\\^[]/g, "\\$&")}]`;
    if (token === "{") return (depth++, "(?:");
    if (token === "}" && depth > 0) return (depth--, ")");
    if (token === "," && depth > 0) return "|";
    return token === "*" ? ".*" : token === "?" ? "." : token === "[" ? token : RE2JS.quote(token);
  });
}

/** An image that a pattern selects must stay selected once it has been pinned. */
function beforeAndAfterPinning(image: string): string[] {
  const at = image.indexOf("@");
  return at < 0 ? [image] : [image, image.slice(0, at)];
}

/** The ways to write one image, so that none of them gets round a glob. */
function spellingsOf(image: string): string[] {
  const [, host = "docker.io", path = image] = /^(localhost|[^/.:A-Z]*[.:A-Z][^/]*)\/(.*)$/s.exec(image) ?? [];
  const registry = host
    .toLowerCase()
    .replace(/\.?:0*(?=\d)/, ":")
    .replace(/(\.|:443)$/, "");
  const paths = beforeAndAfterPinning(path).flatMap((one) => (one.includes(":") ? one : [one, `${one}:latest`]));
  const isHub = /^((index|registry-1)\.)?docker\.io$/.test(registry);
  const onHub = (one: string): string[] => {
    const short = one.replace(/^library\//, "");
    const names = short.includes("/") ? [one] : [short, `library/${short}`];
    return names.flatMap((name) => [name, `docker.io/${name}`, `index.docker.io/${name}`]);
  };
  const hosts = /:\d+$/.test(registry) ? [registry] : [registry, `${registry}:443`];
  const elsewhere = (one: string): string[] => hosts.map((name) => `${name}/${one}`);
  return [...beforeAndAfterPinning(image), ...paths.flatMap(isHub ? onHub : elsewhere)];
}
