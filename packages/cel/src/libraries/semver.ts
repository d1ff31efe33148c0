import { func, method, type Library } from "../library.js";
import { spend } from "../meter.js";
import { narrow } from "../values/numbers.js";
import { quote } from "../values/text.js";
import { BOOL, INT, libraryType, STRING, type Type } from "../values/types.js";
import { CelObject, fail, NO_SUCH_OVERLOAD, type ErrorValue, type Value } from "../values/value.js";
import { FLAT_EQUALITY, scanning } from "./costs.js";
import { orderingMethods } from "./ordering-methods.js";

const SEMVER = libraryType("kubernetes.Semver", FLAT_EQUALITY);
const PARTS = ["major", "minor", "patch"];

type Identifier = bigint | string;

class Version extends CelObject {
  constructor(
    private readonly text: string,
    readonly numbers: readonly bigint[],
    private readonly prerelease: readonly Identifier[],
  ) {
    super();
  }

  get type(): Type {
    return SEMVER;
  }

  /** Build metadata plays no part, and a prerelease comes before its release. */
  compare(other: Version): number {
    spend(this.text.length);
    const releaseFirst = Number(this.prerelease.length === 0) - Number(other.prerelease.length === 0);
    return compareAll(this.numbers, other.numbers) || releaseFirst || compareAll(this.prerelease, other.prerelease);
  }

  equals(other: Value): boolean | ErrorValue {
    return other instanceof Version ? this.compare(other) === 0 : NO_SUCH_OVERLOAD;
  }

  override toJson(): string {
    return this.text;
  }
}

function compareAll(left: readonly Identifier[], right: readonly Identifier[]): number {
  for (const [i, ours] of left.entries()) {
    const theirs = right[i];
    if (theirs === undefined) return 1;
    if (typeof ours !== typeof theirs) return typeof ours === "bigint" ? -1 : 1;
    if (ours !== theirs) return ours < theirs ? -1 : 1;
  }
  return left.length < right.length ? -1 : 0;
}

/** The text before the first `mark`, and the text after it if there is one. */
function cut(text: string, mark: string): [string, string?] {
  const at = text.indexOf(mark);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

function threeParts(text: string): string[] {
  const [major, rest] = cut(text, ".");
  return rest === undefined ? [major] : [major, ...(cut(rest, ".") as string[])];
}

function numberFault(digits: string, label: string): string | undefined {
  if (/^0./.test(digits)) return `${label} must not contain leading zeroes ${quote(digits)}`;
  if (digits !== "" && digits.length <= 20 && BigInt(digits) < 2n ** 64n) return undefined;
  return `strconv.ParseUint: parsing ${quote(digits)}: ${digits === "" ? "invalid syntax" : "value out of range"}`;
}

function partFault(digits: string, index: number): string | undefined {
  const name = PARTS[index] ?? "";
  if (/\D/.test(digits)) return `Invalid character(s) found in ${name} number ${quote(digits)}`;
  return numberFault(digits, `${name.charAt(0).toUpperCase()}${name.slice(1)} number`);
}

function prereleaseFault(word: string): string | undefined {
  if (word === "") return "Prerelease is empty";
  if (!/\D/.test(word)) return numberFault(word, "Numeric PreRelease version");
  return /[^\da-z-]/i.test(word) ? `Invalid character(s) found in prerelease ${quote(word)}` : undefined;
}

function buildFault(word: string): string | undefined {
  if (word === "") return "Build meta data is empty";
  return /[^\da-z-]/i.test(word) ? `Invalid character(s) found in build meta data ${quote(word)}` : undefined;
}

function parse(text: string): Version | ErrorValue {
  if (text === "") return fail("Version string empty");
  const [major = "", minor = "", rest] = threeParts(text);
  if (rest === undefined) return fail("No Major.Minor.Patch elements found");
  const [release, build] = cut(rest, "+");
  const [patch, prerelease] = cut(release, "-");
  const numbers = [major, minor, patch];
  const words = prerelease?.split(".") ?? [];
  const fault = [
    ...numbers.map(partFault),
    ...words.map(prereleaseFault),
    ...(build?.split(".").map(buildFault) ?? []),
  ].find(Boolean);
  return fault
    ? fail(fault)
    : new Version(
        text,
        numbers.map(BigInt),
        words.map((word) => (/\D/.test(word) ? word : BigInt(word))),
      );
}

/** With `normalize`, a leading `v`, leading zeros and a missing minor or patch are forgiven. */
function toVersion(text: string, normalize = false): Version | ErrorValue {
  spend(text.length * 8);
  if (!normalize) return parse(text);
  const parts = threeParts(text.replace(/^v/, "")).map((part) =>
    part.length > 1 ? part.replace(/^0*(\d?)/, (_, digit: string) => digit || "0") : part,
  );
  if (parts.length < 3 && /[+-]/.test(parts.at(-1) ?? ""))
    return fail("short version cannot contain PreRelease/Build meta data");
  return parse([...parts, "0", "0"].slice(0, 3).join("."));
}

export const semverLibrary: Library = {
  overloads: [
    ...[[STRING], [STRING, BOOL]].flatMap((parameters) => [
      func("semver", parameters, SEMVER, toVersion, scanning()),
      func(
        "isSemver",
        parameters,
        BOOL,
        (text: string, normalize?: boolean) => toVersion(text, normalize) instanceof Version,
        scanning(),
      ),
    ]),
    ...PARTS.map((name, i) =>
      method(name, [SEMVER], INT, ({ numbers }: Version) => narrow(BigInt.asIntN(64, numbers[i] ?? 0n))),
    ),
    ...orderingMethods(SEMVER, (left: Version, right: Version) => left.compare(right)),
  ],
};
