import type { Labels } from "@pratique/core";
import type { Violation } from "./control.js";
import { isLevel, type Level, LEVELS, minorOf, type Profile } from "./profile.js";

const PREFIX = "pod-security.kubernetes.io/";
const MODES = ["enforce", "audit", "warn"] as const;
type Mode = (typeof MODES)[number];

/** The standard for each mode. A label that is not valid, as an old Namespace may have, never weakens enforcement. */
export function profilesOf(labels: Labels = {}): Record<Mode, Required<Profile>> {
  const read = (mode: Mode, ifInvalid: Level): Required<Profile> => {
    const level = labels[PREFIX + mode] ?? "privileged";
    const version = labels[`${PREFIX}${mode}-version`] ?? "latest";
    return { level: isLevel(level) ? level : ifInvalid, version: minorOf(version) === undefined ? "latest" : version };
  };
  const profiles = {
    enforce: read("enforce", "restricted"),
    audit: read("audit", "privileged"),
    warn: read("warn", "privileged"),
  };
  // With no level of its own, `warn` follows `enforce`: that is how the author of a Deployment hears of its Pods.
  if (labels[`${PREFIX}warn`] === undefined && isLevel(labels[`${PREFIX}enforce`])) {
    const { version } = labels[`${PREFIX}warn-version`] === undefined ? profiles.enforce : profiles.warn;
    profiles.warn = { level: profiles.enforce.level, version };
  }
  return profiles;
}

/** The Pod Security labels whose values mean nothing. Other keys with the same prefix are ignored. */
export function invalidLabels(labels: Labels = {}): Violation[] {
  const found: Violation[] = [];
  const check = (key: string, isValid: (value: string) => boolean, expected: string): void => {
    const value = labels[key];
    if (value === undefined || isValid(value)) return;
    found.push({ field: `metadata.labels[${key}]`, message: `the label ${key} is "${value}"; it must be ${expected}` });
  };
  for (const mode of MODES) {
    check(PREFIX + mode, isLevel, `one of ${LEVELS.join(", ")}`);
    check(`${PREFIX}${mode}-version`, (value) => minorOf(value) !== undefined, "latest or a version such as v1.34");
  }
  return found;
}
