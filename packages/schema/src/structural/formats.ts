import { formatFaults, type FormatName, readDuration } from "@pratique/cel";
import { IpAddress } from "@pratique/core";

type Test = (text: string) => boolean;

const matching =
  (pattern: RegExp): Test =>
  (text) =>
    pattern.test(text);
const asInCel =
  (format: FormatName): Test =>
  (text) =>
    formatFaults(format, text).length === 0;

const uuid = (version: number, variant: string): Test =>
  matching(new RegExp(`^[\\da-f]{8}-?[\\da-f]{4}-?${version}[\\da-f]{3}-?${variant}[\\da-f]{3}-?[\\da-f]{12}$`, "i"));

/** The sum of the digits, each put through `weigh` with its place. */
const checksum = (digits: string, weigh: (digit: number, place: number) => number): number =>
  Array.from(digits, (digit) => (digit === "X" ? 10 : Number(digit))).reduce(
    (sum, digit, i) => sum + weigh(digit, i),
    0,
  );

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\t\n\f\r -]/g, "");
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, place) => digit * (place + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\t\n\f\r -]/g, "");
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, place) => digit * (place % 2 === 0 ? 1 : 3)) % 10 === 0;
}

const CARD_ISSUERS =
  /^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11})$/;

function isCreditCard(text: string): boolean {
  const digits = text.replace(/\D/g, "");
  const luhn = (digit: number, place: number): number =>
    (digits.length - place) % 2 === 1 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  return CARD_ISSUERS.test(digits) && checksum(digits, luhn) % 10 === 0;
}

/** A name without dots may have a dash only as its second character. */
function isHostname(text: string): boolean {
  const labels = text.split(".");
  if (Buffer.byteLength(text) > 255 || labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  const last = labels.pop() ?? "";
  if (labels.length === 0) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(last);
  return /^\p{L}{2,}$/u.test(last) && labels.every((label) => /^(?!-)[-\d\p{S}\p{L}]+(?<!-)$/u.test(label));
}

function readIp(text: string): IpAddress | undefined {
  return text.includes("%") ? undefined : IpAddress.tryParse(text);
}

/** The API server allows leading zeros in an `ipv4` and a `cidr`. */
const readSloppyIp = (text: string): IpAddress | undefined => readIp(text.replace(/(?<=^|[.:])0+(?=[\da-f])/gi, ""));

function isCidr(text: string): boolean {
  const [, address = "", bits] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  return Number(bits) <= (readSloppyIp(address)?.bitLength ?? -1);
}

function isMac(text: string): boolean {
  const isSpelled = /^[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2}){4,18}$|^[\da-f]{4}(\.[\da-f]{4}){2,9}$/i.test(text);
  return isSpelled && [12, 16, 40].includes(text.replace(/[:.-]/g, "").length);
}

const ATOM = '[^\\0- "(),.:;<>@[\\\\\\]\\x7f]+';
const QUOTED = '"(?:[^\\0-\\b\\n-\\x1f"\\\\\\x7f]|\\\\[^\\0-\\b\\n-\\x1f\\x7f])+"';
const ADDRESS = `(?:${ATOM}(?:\\.${ATOM})*|${QUOTED})@[ \\t]*(?:${ATOM}(?:\\.${ATOM})*|\\[[\\da-fA-F.:]+\\])`;
const DISPLAY_NAME = `(?:[^\\0-\\b\\n-\\x1f"(),:;<>@[\\\\\\]\\x7f]|""|${QUOTED})*`;
/** RFC 5322's mailbox, with or without a display name or a comment after it. */
const MAILBOX = new RegExp(`^(?:[ \\t]*${ADDRESS}|${DISPLAY_NAME}<[ \\t]*${ADDRESS}>)[ \\t]*(?:\\([^()]*\\)[ \\t]*)*$`);
/** No real address is this long, and the pattern's stack grows with the text. */
const LONGEST_MAILBOX = 10_000;

const COLOR_PART = "[\\t\\n\\f\\r ]*(\\d|[1-9]\\d|1\\d\\d|2[0-4]\\d|25[0-5])[\\t\\n\\f\\r ]*";

const TESTS = new Map<string, Test>([
  ["bsonobjectid", matching(/^[\da-f]{24}$/i)],
  ["byte", asInCel("byte")],
  ["cidr", isCidr],
  ["creditcard", isCreditCard],
  ["date", asInCel("date")],
  ["datetime", asInCel("datetime")],
  ["duration", (text) => readDuration(text) !== undefined],
  ["email", (text) => text.length <= LONGEST_MAILBOX && MAILBOX.test(text)],
  ["hexcolor", matching(/^#?([\da-f]{3}){1,2}$/i)],
  ["hostname", isHostname],
  ["ipv4", (text) => text.includes(".") && readSloppyIp(text) !== undefined],
  ["ipv6", (text) => text.includes(":") && readIp(text) !== undefined],
  ["isbn", (text) => isIsbn10(text) || isIsbn13(text)],
  ["isbn10", isIsbn10],
  ["isbn13", isIsbn13],
  ["mac", isMac],
  ["password", () => true],
  ["rgbcolor", matching(new RegExp(`^rgb\\(${COLOR_PART},${COLOR_PART},${COLOR_PART}\\)$`))],
  ["ssn", matching(/^\d{3}[- ]\d{2}[- ]\d{4}$/)],
  ["uri", asInCel("uri")],
  ["uuid", asInCel("uuid")],
  ["uuid3", uuid(3, "[\\da-f]")],
  ["uuid4", uuid(4, "[89ab]")],
  ["uuid5", uuid(5, "[89ab]")],
]);

/** Undefined for a format that the API server ignores. Dashes in its name play no part. */
export function formatTest(format: string): Test | undefined {
  return format === "" ? undefined : TESTS.get(format.replaceAll("-", ""));
}
