const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
const DNS_SUBDOMAIN = /^[a-z0-9]+(?:(?:-+|\.)[a-z0-9]+)*$/;
const LABEL_NAME = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;
const LABEL_NAME_RULE = 'at most 63 letters, digits, "-", "_" or ".", starting and ending with a letter or digit';

/** RFC 1123: what a Namespace's name must be. */
export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && DNS_LABEL.test(text);
}

/** RFC 1123: what most objects' names must be. */
export function isDnsSubdomain(text: string): boolean {
  return text.length <= 253 && DNS_SUBDOMAIN.test(text);
}

const isLabelName = (text: string): boolean => text.length <= 63 && LABEL_NAME.test(text);

/** Why this cannot be the key of a label or an annotation; undefined if it can. */
export function labelKeyProblem(key: unknown): string | undefined {
  if (typeof key !== "string") return "a key must be a string";
  const slash = key.indexOf("/");
  if ((slash === -1 || isDnsSubdomain(key.slice(0, slash))) && isLabelName(key.slice(slash + 1))) return undefined;
  return `"${key}" is not a valid key: an optional DNS subdomain and "/", then ${LABEL_NAME_RULE}`;
}

/** Why this cannot be the value of a label; undefined if it can. */
export function labelValueProblem(value: unknown): string | undefined {
  if (typeof value !== "string") return "a label's value must be a string; put it in quotes";
  return value === "" || isLabelName(value) ? undefined : `"${value}" is not a valid label value: ${LABEL_NAME_RULE}`;
}
