import { createHash } from "node:crypto";
import type { ExceptionUse, PolicyFinding } from "@pratique/core";

const MAX_MESSAGE_LENGTH = 32_768;
const MAX_DENIALS = 100;
/** An Event's note holds 1 KiB, of which the controller's and the API server's own words take some. */
const MAX_SUMMARY_LENGTH = 850;
const MIN_REASONS = 5;
const MAX_REASONS = 12;
/** Escape sequences would reach the user's terminal. */
const CONTROLS = /[^\P{Cc}\n\t]/gu;
/** Past these two, the API server cuts warnings and drops the rest, and tells nobody. */
const MAX_WARNING_LENGTH = 256;
const MAX_WARNINGS_LENGTH = 4096;
const MAX_AUDITS = 32;
const MAX_AUDIT_LENGTH = 1024;
const MAX_POLICY_LENGTH = 128;

/**
 * Every denial in one message, since the API server shows only one response. Events and Argo CD show only its first
 * line, so the denials are listed below that only if they do not fit in it.
 */
export function denialMessage(denials: readonly PolicyFinding[]): string {
  const distinct = distinctOf(denials);
  const joined = distinct.map(([text]) => text).join("; ");
  const room = distinct.length === 1 ? MAX_MESSAGE_LENGTH : MAX_SUMMARY_LENGTH;
  if (joined.length <= room && !joined.includes("\n")) return joined.replace(CONTROLS, " ");

  const shown = shareOut(distinct);
  // A long one cannot crowd out the rest.
  const share = Math.floor((MAX_MESSAGE_LENGTH - MAX_SUMMARY_LENGTH) / (shown.length + 1)) - "\n- ".length;
  // Indenting keeps a message's lines apart from other denials.
  const lines = shown.map(([text]) => clip(clip(text, share).replace(/\r?\n/g, "\n  ").replace(CONTROLS, " "), share));
  if (distinct.length > shown.length) {
    const policies = new Set(distinct.filter((denial) => !shown.includes(denial)).map(([, policy]) => policy));
    lines.push(oneLine(`and ${distinct.length - shown.length} more, from ${[...policies].join(", ")}`, share - 32));
  }
  return [summaryOf(denials), ...lines].join("\n- ");
}

/** One line with each policy and its first reason, and as many of the other reasons as fit. */
export function summaryOf(findings: readonly PolicyFinding[]): string {
  const distinct = distinctOf(findings);
  const shown = shareOut(
    distinct,
    Math.max(MIN_REASONS, Math.min(new Set(distinct.map(([, p]) => p)).size, MAX_REASONS)),
  );
  const more = distinct.length > shown.length ? [`and ${distinct.length - shown.length} more`] : [];
  const texts = shown.map(([text]) => oneLine(text, MAX_SUMMARY_LENGTH).replace(/ {2,}/g, " "));
  // What a short one leaves of its share goes to the longer ones.
  let room = MAX_SUMMARY_LENGTH - more.join("").length;
  let share = room;
  for (const [i, length] of texts
    .map((text) => text.length + 2)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.floor(room / (texts.length - i));
    if (length > share) break;
    room -= length;
  }
  return [...texts.map((text) => clip(text, share - 2)), ...more].join("; ");
}

function distinctOf(findings: readonly PolicyFinding[]): [text: string, policy: string][] {
  return [...new Map(findings.map((finding) => [describe(finding), finding.policy]))];
}

/** As many denials as are shown, in order. Each policy's first one goes before any policy's second. */
function shareOut(
  denials: readonly [text: string, policy: string][],
  most = MAX_DENIALS,
): [text: string, policy: string][] {
  const firsts = new Map(denials.toReversed().map((denial) => [denial[1], denial]));
  const byPriority = new Set([...denials.filter((denial) => firsts.get(denial[1]) === denial), ...denials]);
  const chosen = new Set([...byPriority].slice(0, most));
  return denials.filter((denial) => chosen.has(denial));
}

/** Warnings that the API server passes on whole, and a last one that counts those left out. */
export function warningTexts(warnings: readonly PolicyFinding[]): string[] {
  const distinct = new Set<string>();
  for (const warning of warnings) distinct.add(describe(warning));
  const kept = new Set<string>();
  let room = MAX_WARNINGS_LENGTH - leftOutNotice(distinct.size).length;
  for (const text of distinct) {
    const line = oneLine(text, MAX_WARNING_LENGTH);
    if (kept.has(line)) continue;
    if ((room -= line.length) < 0) break;
    kept.add(line);
  }
  return kept.size === distinct.size ? [...kept] : [...kept, leftOutNotice(distinct.size - kept.size)];
}

/** One annotation for each policy, with its findings as JSON, and one for the exceptions that applied. */
export function auditAnnotations(
  audits: readonly PolicyFinding[],
  uses: readonly ExceptionUse[] = [],
): Record<string, string> {
  const byKey = new Map<string, object[]>();
  for (const { policy, message, field, exception } of audits.slice(0, MAX_AUDITS)) {
    const key = auditKey(policy);
    const finding = {
      policy: clip(policy, MAX_AUDIT_LENGTH),
      message: clip(message, MAX_AUDIT_LENGTH),
      field: field && clip(field, MAX_AUDIT_LENGTH),
      exception: exception && clip(exception, MAX_AUDIT_LENGTH),
    };
    byKey.set(key, [...(byKey.get(key) ?? []), finding]);
  }
  const annotations = Object.fromEntries([...byKey].map(([key, findings]) => [key, JSON.stringify(findings)]));
  if (audits.length > MAX_AUDITS) annotations["findings-left-out"] = String(audits.length - MAX_AUDITS);
  if (uses.length > 0) {
    const clipTexts = (_: string, value: unknown): unknown =>
      typeof value === "string" ? clip(value, MAX_AUDIT_LENGTH) : value;
    annotations.exceptions = JSON.stringify(uses.slice(0, MAX_AUDITS), clipTexts);
  }
  if (uses.length > MAX_AUDITS) annotations["exceptions-left-out"] = String(uses.length - MAX_AUDITS);
  return annotations;
}

/** The API server drops a key that is long or holds a slash, as a policy's name may. The hash keeps names apart. */
function auditKey(policy: string): string {
  const readable = policy.slice(0, 54).replace(/[^A-Za-z0-9-]+/g, "_");
  const hash = createHash("sha256").update(policy).digest("hex").slice(0, 8);
  return `${readable}.${hash}`.replace(/^[-_.]+/, "");
}

/** At most `maxLength` long, with an ellipsis where it was cut, and never half a character. */
export function clip(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

function describe({ policy, message, field, exception }: PolicyFinding): string {
  const at = field && !mentions(message, field) ? `${field}: ` : "";
  const excepted = exception ? ` (exception ${exception})` : "";
  return `${clip(policy, MAX_POLICY_LENGTH)}: ${at}${message || "no reason given"}${excepted}`;
}

/** "must specify" does not mention the field `spec`. */
function mentions(message: string, field: string): boolean {
  const start = message.indexOf(field);
  return start !== -1 && !/\w/.test(message.charAt(start - 1) + message.charAt(start + field.length));
}

function oneLine(text: string, maxLength: number): string {
  return clip(text, maxLength)
    .replace(/\p{Cc}+/gu, " ")
    .trim();
}

function leftOutNotice(count: number): string {
  return count === 1 ? "1 more warning was left out" : `${count} more warnings were left out`;
}
