import type { k8s } from "@pratique/core";
import { containersOf } from "./containers.js";

/** One field of a Pod that breaks a control. */
export interface Violation {
  /** Within the Pod, such as `spec.containers[0].securityContext.privileged`. */
  field: string;
  /** Says what to change. */
  message: string;
}

/** One row of the Pod Security Standards. A restricted control reports only what the baseline controls let through. */
export interface Control {
  /** Unique within its level. */
  name: string;
  level: "baseline" | "restricted";
  /** The first minor version of Kubernetes that has it. */
  since: number;
  /** What it protects against. */
  reason: string;
  /** `pod` is a Pod or a Pod template, and `minor` the version to judge it by. */
  check(pod: k8s.PodTemplateSpec, minor: number): Violation[];
}

/** The settings that a Pod and its containers both have. */
export interface SecurityScope {
  context: k8s.PodSecurityContext | k8s.SecurityContext;
  field: string;
  /** `the Pod` or `container "web"`. */
  owner: string;
}

export function ownerOf({ name }: k8s.Container): string {
  return `container "${name}"`;
}

/** Every `securityContext` that is set, the Pod's first. */
export function securityContextsOf(pod: k8s.PodTemplateSpec): SecurityScope[] {
  const context = pod.spec?.securityContext;
  const scopes: SecurityScope[] = context ? [{ context, field: "spec.securityContext", owner: "the Pod" }] : [];
  for (const { container, field } of containersOf(pod)) {
    const context = container.securityContext;
    if (context) scopes.push({ context, field: `${field}.securityContext`, owner: ownerOf(container) });
  }
  return scopes;
}

/** What the baseline level lets a container add: the set that container runtimes grant, less NET_RAW. */
export const BASELINE_CAPABILITIES: readonly string[] = [
  ...["AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE"],
  ...["SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"],
];
