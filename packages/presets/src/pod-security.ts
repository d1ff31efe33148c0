import type { k8s, Plugin, Severity } from "@pratique/core";
import { containersOf, type Control, CONTROLS, LATEST_MINOR } from "@pratique/pod-security";
import { POD_WRITES, type Rule, validatorOf } from "./rule.js";

/** The controls whose violation is, by itself, access to the node. */
const CRITICAL = ["host-process", "privileged", "host-namespaces", "host-path-volumes"];

/** The baseline Pod Security Standard, as one policy for each control. */
export function podSecurityBaseline(): Plugin {
  return pluginFor("baseline");
}

/** What the restricted standard adds to the baseline. Load it together with `podSecurityBaseline()`. */
export function podSecurityRestricted(): Plugin {
  return pluginFor("restricted");
}

function pluginFor(level: Control["level"]): Plugin {
  const name = `pod-security-${level}`;
  const rules = CONTROLS.filter((control) => control.level === level).map(ruleOf);
  return { name, validators: rules.map((rule) => validatorOf(name, "Pod Security", rule)) };
}

export function ruleOf(control: Control): Rule<k8s.Pod> {
  return {
    name: control.name,
    action: "deny",
    severity: severityOf(control),
    reason: control.reason,
    match: POD_WRITES,
    check: (pod) => control.check(pod, LATEST_MINOR),
    // Otherwise whoever may update a privileged Pod could run any code with its privileges.
    judgesAfresh: changesImage,
  };
}

function severityOf({ level, name }: Control): Severity {
  if (level === "restricted") return "medium";
  return CRITICAL.includes(name) ? "critical" : "high";
}

/** Whether an update gives one of the Pod's containers another image. */
export function changesImage(pod: k8s.Pod, stored: k8s.Pod): boolean {
  const images = new Map(containersOf(pod).map(({ container }) => [container.name, container.image]));
  return containersOf(stored).some(({ container }) => images.get(container.name) !== container.image);
}
