import { Range } from "../estimate/range.js";
import { func, method, type Library } from "../library.js";
import { readDate } from "../values/openapi-formats.js";
import { Optional } from "../values/optional.js";
import { libraryType, listOf, optionalOf, STRING, type Type } from "../values/types.js";
import { CelObject, NO_SUCH_OVERLOAD, type ErrorValue, type Value } from "../values/value.js";
import { matchCost, PER_CHARACTER, PER_PATTERN_CHARACTER } from "./costs.js";
import {
  asPrefix,
  dns1035Label,
  dns1123Label,
  dns1123Subdomain,
  labelValue,
  qualifiedName,
  type Rule,
} from "./names.js";
import { requestUriFault } from "./url-syntax.js";

const FORMAT = libraryType("kubernetes.NamedFormat", {
  estimateEquality: () => new Range(1n, 64n).scaled(PER_CHARACTER),
});

/** The estimate does not know which format it will be, and takes each for a pattern of this length. */
const ASSUMED_PATTERN_SIZE = 128;

class Format<Name extends string = string> extends CelObject {
  constructor(
    readonly name: Name,
    /** Validating is priced as matching a pattern of this length. */
    readonly patternSize: number,
    readonly rule: Rule,
  ) {
    super();
  }

  get type(): Type {
    return FORMAT;
  }

  equals(other: Value): boolean | ErrorValue {
    return other instanceof Format ? other === this : NO_SUCH_OVERLOAD;
  }
}

const demanding =
  (isValid: (text: string) => boolean, complaint: string): Rule =>
  (text) =>
    isValid(text) ? [] : [complaint];

const isUuid = (text: string): boolean => /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text);
const isBase64 = (text: string): boolean => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text);
const isDate = (text: string): boolean => readDate(text) !== undefined;

function isDateTime(text: string): boolean {
  const [date = "", time = ""] = text.toLowerCase().split("t");
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/.test(time);
}

const FORMATS = [
  new Format("dns1123Label", 30, dns1123Label),
  new Format("dns1123Subdomain", 60, dns1123Subdomain),
  new Format("dns1035Label", 30, dns1035Label),
  new Format("qualifiedName", 60, qualifiedName),
  new Format("dns1123LabelPrefix", 30, asPrefix(dns1123Label)),
  new Format("dns1123SubdomainPrefix", 60, asPrefix(dns1123Subdomain)),
  new Format("dns1035LabelPrefix", 30, asPrefix(dns1035Label)),
  new Format("labelValue", 40, labelValue),
  new Format("uri", 1103, (text) => [requestUriFault(text)?.message ?? []].flat()),
  new Format("uuid", 70, demanding(isUuid, "does not match the UUID format")),
  new Format("byte", 84, demanding(isBase64, "invalid base64")),
  new Format("date", 71, demanding(isDate, "invalid date")),
  new Format("datetime", 71, demanding(isDateTime, "invalid datetime")),
];

export type FormatName = (typeof FORMATS)[number]["name"];

/** The API server's complaints about a text, as `format.named(name).value().validate(text)` gives them. */
export function formatFaults(name: FormatName, text: string): string[] {
  return FORMATS.flatMap((format) => (format.name === name ? format.rule(text) : []));
}

function validate({ rule }: Format, text: string): Optional {
  const complaints = rule(text);
  return complaints.length === 0 ? Optional.NONE : new Optional(complaints);
}

export const namedFormatsLibrary: Library = {
  overloads: [
    ...FORMATS.map((format) => func(`format.${format.name}`, [], FORMAT, () => format)),
    func(
      "format.named",
      [STRING],
      optionalOf(FORMAT),
      (wanted: string) => new Optional(FORMATS.find(({ name }) => name === wanted)),
    ),
    method("validate", [FORMAT, STRING], optionalOf(listOf(STRING)), validate, {
      cost: ([format, text]) => (format instanceof Format ? matchCost(text, format.patternSize) : 1),
      estimate: (_format, text) => ({
        cost: text.size.scaled(PER_CHARACTER).scaled(ASSUMED_PATTERN_SIZE * PER_PATTERN_CHARACTER),
      }),
    }),
  ],
};
