import { createHash } from "node:crypto";
import type { PolicyFinding } from "@pratique/core";

const MAX_MESSAGE_LENGTH = 32_768;
const MAX_DENIALS = 100;
/** Past these two, the API server cuts warnings and drops the rest, and tells nobody. */
const MAX_WARNING_LENGTH = 256;
const MAX_WARNINGS_LENGTH = 4096;
const MAX_AUDITS = 32;
const MAX_AUDIT_LENGTH = 1024;
const MAX_POLICY_LENGTH = 128;

/** Every denial in one message, since the API server shows only one response. A long one cannot crowd out the rest. */
export function denialMessage(denials: readonly PolicyFinding[]): string {
  const distinct = [...new Map(denials.map((denial) => [describe(denial), denial.policy]))];
  const shown = shareOut(distinct);
  const share = Math.floor(MAX_MESSAGE_LENGTH / (shown.length + 1)) - "\n- ".length;
  // Escape sequences would reach the user's terminal. Indenting keeps a message's lines apart from other denials.
  const lines = shown.map(([text]) =>
    clip(
      clip(text, share)
        .replace(/\r?\n/g, "\n  ")
        .replace(/[^\P{Cc}\n\t]/gu, " "),
      share,
    ),
  );
  if (distinct.length === 1) return lines.join("");
  if (distinct.length > shown.length) {
    const policies = new Set(distinct.filter((denial) => !shown.includes(denial)).map(([, policy]) => policy));
    lines.push(oneLine(`and ${distinct.length - shown.length} more, from ${[...policies].join(", ")}`, share - 32));
  }
  return [`${distinct.length} denials:`, ...lines].join("\n- ");
}

/** As many denials as are shown, in order. Each policy's first one goes before any policy's second. */
function shareOut(denials: readonly [text: string, policy: string][]): [text: string, policy: string][] {
  const firsts = new Map(denials.toReversed().map((denial) => [denial[1], denial]));
  const byPriority = new Set([...denials.filter((denial) => firsts.get(denial[1]) === denial), ...denials]);
  const chosen = new Set([...byPriority].slice(0, MAX_DENIALS));
  return denials.filter((denial) => chosen.has(denial));
}

/** Warnings that the API server passes on whole, and a last one that counts those left out. */
export function warningTexts(warnings: readonly PolicyFinding[]): string[] {
  const distinct = new Set(warnings.map(describe));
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

/** One annotation for each policy, with its findings as JSON. */
export function auditAnnotations(audits: readonly PolicyFinding[]): Record<string, string> {
  const byKey = new Map<string, object[]>();
  for (const { policy, message, field } of audits.slice(0, MAX_AUDITS)) {
    const key = auditKey(policy);
    const finding = {
      policy: clip(policy, MAX_AUDIT_LENGTH),
      message: clip(message, MAX_AUDIT_LENGTH),
      field: field && clip(field, MAX_AUDIT_LENGTH),
    };
    byKey.set(key, [...(byKey.get(key) ?? []), finding]);
  }
  const annotations = Object.fromEntries([...byKey].map(([key, findings]) => [key, JSON.stringify(findings)]));
  if (audits.length > MAX_AUDITS) annotations["findings-left-out"] = String(audits.length - MAX_AUDITS);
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

function describe({ policy, message, field }: PolicyFinding): string {
  const at = field && !mentions(message, field) ? `${field}: ` : "";
  return `${clip(policy, MAX_POLICY_LENGTH)}: ${at}${message || "no reason given"}`;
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
