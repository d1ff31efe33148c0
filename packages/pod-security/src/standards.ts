import { InputError, type k8s } from "@pratique/core";
import { BASELINE } from "./baseline.js";
import type { Control, Violation } from "./control.js";
import { isLevel, LEVELS, minorOf, type Profile } from "./profile.js";
import { RESTRICTED } from "./restricted.js";

/** Every control, the baseline's first. */
export const CONTROLS: readonly Control[] = [...BASELINE, ...RESTRICTED];

/** Every way in which a Pod, or a Pod template, breaks a standard. */
export function checkPod(pod: k8s.PodTemplateSpec, { level, version = "latest" }: Profile): Violation[] {
  const minor = minorOf(version);
  if (minor === undefined) throw new InputError(`"${version}" is not a Pod Security version; give latest or v1.MINOR`);
  if (!isLevel(level))
    throw new InputError(`"${String(level)}" is not a Pod Security level; give ${LEVELS.join(", ")}`);
  if (level === "privileged") return [];
  const controls = level === "baseline" ? BASELINE : CONTROLS;
  return controls.flatMap((control) => (control.since <= minor ? control.check(pod, minor) : []));
}
