import type { k8s } from "@pratique/core";
import { containersOf } from "./containers.js";
import { BASELINE_CAPABILITIES, type Control, ownerOf, securityContextsOf, type Violation } from "./control.js";

const VOLUME_TYPES = [
  ...["configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image"],
  ...["persistentVolumeClaim", "projected", "secret"],
];

/** A Pod for Windows cannot have the settings that only Linux knows, and since 1.25 is not asked for them. */
function isExcusedAsWindows({ spec }: k8s.PodTemplateSpec, minor: number): boolean {
  return minor >= 25 && spec?.os?.name === "windows";
}

/** What the restricted level asks on top of the baseline. */
export const RESTRICTED: readonly Control[] = [
  {
    name: "volume-types",
    level: "restricted",
    since: 0,
    reason: "Storage that a Pod names directly is mounted by the node, with no administrator's approval.",
    check({ spec }) {
      const found: Violation[] = [];
      spec?.volumes?.forEach((volume, index) => {
        for (const [type, source] of Object.entries<unknown>(volume)) {
          if (type === "name" || type === "hostPath" || !source || VOLUME_TYPES.includes(type)) continue;
          found.push({
            field: `spec.volumes[${index}].${type}`,
            message: `volume "${volume.name}" is of type ${type}; reach that storage through a PersistentVolumeClaim`,
          });
        }
      });
      return found;
    },
  },
  {
    name: "privilege-escalation",
    level: "restricted",
    since: 8,
    reason: "A setuid program can give a process more privileges than its container started with.",
    check: (pod, minor) =>
      isExcusedAsWindows(pod, minor)
        ? []
        : containersOf(pod)
            .filter(({ container }) => container.securityContext?.allowPrivilegeEscalation !== false)
            .map(({ container, field }) => ({
              field: `${field}.securityContext.allowPrivilegeEscalation`,
              message: `${ownerOf(container)} can gain privileges; set securityContext.allowPrivilegeEscalation to false`,
            })),
  },
  {
    name: "run-as-non-root",
    level: "restricted",
    since: 0,
    reason: "A process that escapes from a container as root is root on the node.",
    check(pod) {
      const inherited = pod.spec?.securityContext?.runAsNonRoot;
      const violation = (owner: string, field: string): Violation => ({
        field: `${field}.securityContext.runAsNonRoot`,
        message: `${owner} may run as root; set securityContext.runAsNonRoot to true`,
      });
      // The Pod's `false` breaks the control even if every container overrides it, and stands for those that don't.
      const found = inherited === false ? [violation("the Pod", "spec")] : [];
      for (const { container, field } of containersOf(pod)) {
        const isCovered = container.securityContext?.runAsNonRoot ?? typeof inherited === "boolean";
        if (!isCovered) found.push(violation(ownerOf(container), field));
      }
      return found;
    },
  },
  {
    name: "run-as-user",
    level: "restricted",
    since: 23,
    reason: "User 0 is root.",
    check: (pod) =>
      securityContextsOf(pod)
        .filter(({ context }) => context.runAsUser === 0)
        .map(({ field, owner }) => ({
          field: `${field}.runAsUser`,
          message: `${owner} runs as user 0; set securityContext.runAsUser to another user, or remove it`,
        })),
  },
  {
    name: "seccomp",
    level: "restricted",
    since: 19,
    reason: "A container with no seccomp profile can make any system call.",
    check: (pod, minor) =>
      isExcusedAsWindows(pod, minor) || pod.spec?.securityContext?.seccompProfile
        ? []
        : containersOf(pod)
            .filter(({ container }) => !container.securityContext?.seccompProfile)
            .map(({ container, field }) => ({
              field: `${field}.securityContext.seccompProfile`,
              message: `${ownerOf(container)} has no seccomp profile; set securityContext.seccompProfile.type to RuntimeDefault, on it or on the Pod`,
            })),
  },
  {
    name: "capabilities",
    level: "restricted",
    since: 22,
    reason: "Few applications need any of the capabilities that a container gets by default.",
    check(pod, minor) {
      const found: Violation[] = [];
      if (isExcusedAsWindows(pod, minor)) return found;
      for (const { container, field } of containersOf(pod)) {
        const capabilities = container.securityContext?.capabilities;
        if (!capabilities?.drop?.includes("ALL")) {
          found.push({
            field: `${field}.securityContext.capabilities.drop`,
            message: `${ownerOf(container)} keeps its default capabilities; add ALL to securityContext.capabilities.drop`,
          });
        }
        capabilities?.add?.forEach((name, index) => {
          if (name === "NET_BIND_SERVICE" || !BASELINE_CAPABILITIES.includes(name)) return;
          found.push({
            field: `${field}.securityContext.capabilities.add[${index}]`,
            message: `${ownerOf(container)} adds the capability ${name}; only NET_BIND_SERVICE may be in securityContext.capabilities.add`,
          });
        });
      }
      return found;
    },
  },
];
