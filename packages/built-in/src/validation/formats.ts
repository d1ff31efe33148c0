import { isDnsLabel, isDnsSubdomain, labelKeyProblem, labelValueProblem } from "@pratique/core";
import { quote, requiredOneOf, type Rule } from "./rules.js";

export const MAX_INT32 = 2 ** 31 - 1;

const ENDS = "starting and ending with a letter or digit";

/** A string that must pass a test. `expected` finishes the sentence "it must be". */
export function format(test: RegExp | ((text: string) => unknown), expected: string): Rule<string> {
  const passes = test instanceof RegExp ? (text: string): boolean => test.test(text) : test;
  return (text, at) => {
    if (!passes(text)) at.error(`${quote(text)} must be ${expected}`);
  };
}

export const dnsLabel = format(isDnsLabel, `at most 63 lowercase letters, digits or "-", ${ENDS}`);

export const dnsSubdomain = format(
  isDnsSubdomain,
  `at most 253 lowercase letters, digits, "-" or ".", each part ${ENDS}`,
);

export const rfc1035Label = format(
  (text) => isDnsLabel(text) && /^[a-z]/.test(text),
  'at most 63 lowercase letters, digits or "-", starting with a letter and not ending with "-"',
);

export const pathSegment = format(/^(?!\.\.?$)[^/%]*$/, 'a name without "/" or "%", other than "." and ".."');

export const isQualifiedName = (text: string): boolean => labelKeyProblem(text) === undefined;

/** What a label's key must be. */
export const qualifiedName = format(
  isQualifiedName,
  `a name such as "tier" or "example.com/tier": after the optional domain, at most 63 letters, digits, "-", "_" or ".", ${ENDS}`,
);

/** A qualified name in which the domain may have capitals too. */
export const caselessQualifiedName: Rule<string> = (text, at) => {
  if (!isQualifiedName(text.toLowerCase())) qualifiedName(text, at);
};

export const isLabelValue = (text: string): boolean => labelValueProblem(text) === undefined;

export const labelValue = format(isLabelValue, `at most 63 letters, digits, "-", "_" or ".", ${ENDS}`);

export const domainPrefixedPath = format((text) => {
  const [, domain = ""] = /^([^/]+)\/[\w/\-.~%!$&'()*+,;=:]+$/.exec(text) ?? [];
  return isDnsSubdomain(domain);
}, 'a domain and a path, such as "example.com/controller"');

/** The key of a ConfigMap or a Secret. */
export const dataKey = format(
  /^(?!\.$|\.\.)[-.\w]{1,253}$/,
  'at most 253 letters, digits, "-", "_" or ".", and neither be "." nor start with ".."',
);

export const noBacksteps = format((path) => !path.split("/").includes(".."), 'a path without ".."');

export const relativePath = format(
  (path) => !path.startsWith("/") && !path.split("/").includes(".."),
  'a relative path without ".."',
);

export function maxBytes(most: number): Rule<string> {
  return (text, at) => {
    if (Buffer.byteLength(text) > most) at.error(`is too long: at most ${most} bytes are allowed`);
  };
}

export function between(least: number, most: number): Rule<number> {
  return (value, at) => {
    if (value < least || value > most) at.error(`must be from ${least} to ${most}, not ${value}`);
  };
}

export function atLeast(least: number): Rule<number> {
  return (value, at) => {
    if (value < least) at.error(`must be at least ${least}, not ${value}`);
  };
}

export const notNegative = atLeast(0);

export const portNumber = between(1, 65_535);

export const portName = format(
  /^(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*$/,
  'a port\'s name: at most 15 lowercase letters, digits or single "-" between them, with at least one letter',
);

export const portNumberOrName: Rule<number | string> = (port, at) => {
  if (typeof port !== "string") portNumber(port, at);
  else if (/^\d+$/.test(port)) at.error(`write the number ${quote(port)} without quotes, or give a port's name`);
  else portName(port, at);
};

export const protocol = requiredOneOf("TCP", "UDP", "SCTP");

/** The number in `3` or `"25%"`, and 0 for anything else. */
export const amountOf = (value: number | string = 0): number =>
  typeof value === "string" ? Number(/^(\d+)%$/.exec(value)?.[1] ?? 0) : value;

export const countOrPercent: Rule<number | string> = (value, at) => {
  if (typeof value !== "string") notNegative(value, at);
  else if (!/^\d+%$/.test(value))
    at.error(`${quote(value)} must be a number without quotes, or a percentage such as "25%"`);
};

export const countOrShare: Rule<number | string> = (value, at) => {
  countOrPercent(value, at);
  if (typeof value === "string" && amountOf(value) > 100) at.error(`must be at most 100%, not ${value}`);
};
