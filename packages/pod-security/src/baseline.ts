import { getOwn, type k8s } from "@pratique/core";
import { containersOf } from "./containers.js";
import { BASELINE_CAPABILITIES, type Control, ownerOf, securityContextsOf, type Violation } from "./control.js";

/** Each with the minor version from which it is allowed. */
const SAFE_SYSCTLS: Readonly<Record<string, number>> = {
  "kernel.shm_rmid_forced": 0,
  "net.ipv4.ip_local_port_range": 0,
  "net.ipv4.ip_unprivileged_port_start": 0,
  "net.ipv4.ping_group_range": 0,
  "net.ipv4.tcp_syncookies": 0,
  "net.ipv4.ip_local_reserved_ports": 27,
  "net.ipv4.tcp_fin_timeout": 29,
  "net.ipv4.tcp_keepalive_intvl": 29,
  "net.ipv4.tcp_keepalive_probes": 29,
  "net.ipv4.tcp_keepalive_time": 29,
  "net.ipv4.tcp_rmem": 32,
  "net.ipv4.tcp_wmem": 32,
};
const SELINUX_TYPES: Readonly<Record<string, number>> = {
  container_t: 0,
  container_init_t: 0,
  container_kvm_t: 0,
  container_engine_t: 31,
};

const HOST_NAMESPACES = ["hostNetwork", "hostPID", "hostIPC"] as const;
const APP_ARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/";
/** Before it, a seccomp profile was chosen by annotation. */
const SECCOMP_FIELD_SINCE = 19;

export const BASELINE: readonly Control[] = [
  {
    name: "host-process",
    level: "baseline",
    since: 0,
    reason: "A Windows HostProcess container has full access to its node.",
    check: (pod) =>
      securityContextsOf(pod)
        .filter(({ context }) => context.windowsOptions?.hostProcess)
        .map(({ field, owner }) => ({
          field: `${field}.windowsOptions.hostProcess`,
          message: `${owner} runs as a host process; remove securityContext.windowsOptions.hostProcess`,
        })),
  },
  {
    name: "host-namespaces",
    level: "baseline",
    since: 0,
    reason: "A Pod in its node's namespaces can see the traffic, processes or memory of everything else there.",
    check: ({ spec }) =>
      HOST_NAMESPACES.filter((key) => spec?.[key]).map((key) => ({
        field: `spec.${key}`,
        message: `the Pod shares a namespace with its node; remove ${key}`,
      })),
  },
  {
    name: "privileged",
    level: "baseline",
    since: 0,
    reason: "A privileged container is root on its node.",
    check: (pod) =>
      containersOf(pod)
        .filter(({ container }) => container.securityContext?.privileged)
        .map(({ container, field }) => ({
          field: `${field}.securityContext.privileged`,
          message: `${ownerOf(container)} is privileged; remove securityContext.privileged`,
        })),
  },
  {
    name: "capabilities",
    level: "baseline",
    since: 0,
    reason: "Capabilities beyond the usual set let a container reconfigure its node or leave its sandbox.",
    check(pod) {
      const found: Violation[] = [];
      for (const { container, field } of containersOf(pod)) {
        container.securityContext?.capabilities?.add?.forEach((name, index) => {
          if (BASELINE_CAPABILITIES.includes(name)) return;
          found.push({
            field: `${field}.securityContext.capabilities.add[${index}]`,
            message: `${ownerOf(container)} adds the capability ${name}; remove it from securityContext.capabilities.add`,
          });
        });
      }
      return found;
    },
  },
  {
    name: "host-path-volumes",
    level: "baseline",
    since: 0,
    reason: "A hostPath volume exposes the node's files, including other Pods' Secrets.",
    check({ spec }) {
      const found: Violation[] = [];
      spec?.volumes?.forEach(({ name, hostPath }, index) => {
        if (!hostPath) return;
        found.push({
          field: `spec.volumes[${index}].hostPath`,
          message: `volume "${name}" is the hostPath ${hostPath.path}; use an emptyDir or a PersistentVolumeClaim`,
        });
      });
      return found;
    },
  },
  {
    name: "host-ports",
    level: "baseline",
    since: 0,
    reason: "A host port takes traffic meant for the node, and can bypass network policies.",
    check(pod) {
      const found: Violation[] = [];
      // On the node's network, the API server makes a host port of every port.
      const cause = pod.spec?.hostNetwork ? "hostNetwork" : "hostPort";
      for (const { container, field } of containersOf(pod)) {
        container.ports?.forEach(({ hostPort }, index) => {
          if (!hostPort) return;
          found.push({
            field: `${field}.ports[${index}].hostPort`,
            message: `${ownerOf(container)} takes port ${hostPort} of its node; remove ${cause} and use a Service`,
          });
        });
      }
      return found;
    },
  },
  {
    name: "host-probes",
    level: "baseline",
    since: 34,
    reason: "A probe or hook with a host makes the kubelet send requests to any address that the node can reach.",
    check(pod) {
      const found: Violation[] = [];
      for (const { container, field } of containersOf(pod)) {
        const inspect = (path: string, handler: k8s.Probe | k8s.LifecycleHandler | undefined): void => {
          if (!handler) return;
          for (const action of ["httpGet", "tcpSocket"] as const) {
            const host = handler[action]?.host;
            if (!host) continue;
            found.push({
              field: `${field}.${path}.${action}.host`,
              message: `${ownerOf(container)} has the kubelet call ${host}; remove ${path}.${action}.host`,
            });
          }
        };
        inspect("livenessProbe", container.livenessProbe);
        inspect("readinessProbe", container.readinessProbe);
        inspect("startupProbe", container.startupProbe);
        inspect("lifecycle.postStart", container.lifecycle?.postStart);
        inspect("lifecycle.preStop", container.lifecycle?.preStop);
      }
      return found;
    },
  },
  {
    name: "app-armor",
    level: "baseline",
    since: 0,
    reason: "Without its AppArmor profile, a container loses a barrier against escape.",
    check(pod) {
      const found = unconfined(pod, "appArmorProfile");
      for (const [key, profile] of Object.entries(pod.metadata?.annotations ?? {})) {
        if (key.startsWith(APP_ARMOR_PREFIX) && profile && !isConfining(profile)) {
          found.push(unconfinedBy(key, profile));
        }
      }
      return found;
    },
  },
  {
    name: "selinux",
    level: "baseline",
    since: 0,
    reason: "An SELinux user, role or type of its own choice can free a container from the node's policy.",
    check(pod, minor) {
      const found: Violation[] = [];
      for (const { context, field, owner } of securityContextsOf(pod)) {
        if (!context.seLinuxOptions) continue;
        for (const key of ["type", "user", "role"] as const) {
          const value = context.seLinuxOptions[key];
          if (!value || (key === "type" && isAllowedAt(minor, SELINUX_TYPES, value))) continue;
          found.push({
            field: `${field}.seLinuxOptions.${key}`,
            message: `${owner} asks for the SELinux ${key} "${value}"; remove securityContext.seLinuxOptions.${key}`,
          });
        }
      }
      return found;
    },
  },
  {
    name: "proc-mount",
    level: "baseline",
    since: 0,
    reason: "An unmasked /proc exposes the kernel's settings and memory.",
    check: (pod) =>
      containersOf(pod)
        .filter(({ container }) => (container.securityContext?.procMount ?? "Default") !== "Default")
        .map(({ container, field }) => ({
          field: `${field}.securityContext.procMount`,
          message: `${ownerOf(container)} unmasks /proc; remove securityContext.procMount`,
        })),
  },
  {
    name: "seccomp",
    level: "baseline",
    since: 0,
    reason: "An unconfined container can make any system call.",
    check: (pod, minor) => (minor < SECCOMP_FIELD_SINCE ? seccompAnnotations(pod) : unconfined(pod, "seccompProfile")),
  },
  {
    name: "sysctls",
    level: "baseline",
    since: 0,
    reason: "Kernel settings outside the safe set can affect every Pod on the node.",
    check({ spec }, minor) {
      const found: Violation[] = [];
      spec?.securityContext?.sysctls?.forEach(({ name }, index) => {
        if (isAllowedAt(minor, SAFE_SYSCTLS, name)) return;
        found.push({
          field: `spec.securityContext.sysctls[${index}].name`,
          message: `the sysctl ${name} is not in the safe set; remove it from securityContext.sysctls`,
        });
      });
      return found;
    },
  },
];

function isAllowedAt(minor: number, allowedSince: Readonly<Record<string, number>>, name: string): boolean {
  return minor >= (getOwn(allowedSince, name) ?? Infinity);
}

function unconfined(pod: k8s.PodTemplateSpec, key: "appArmorProfile" | "seccompProfile"): Violation[] {
  const found: Violation[] = [];
  for (const { context, field, owner } of securityContextsOf(pod)) {
    const profile = context[key];
    if (!profile || profile.type === "RuntimeDefault" || profile.type === "Localhost") continue;
    found.push({
      field: `${field}.${key}.type`,
      message: `${owner} is unconfined; set securityContext.${key}.type to RuntimeDefault or Localhost`,
    });
  }
  return found;
}

function seccompAnnotations(pod: k8s.PodTemplateSpec): Violation[] {
  const keys = containersOf(pod).map(
    ({ container }) => `container.seccomp.security.alpha.kubernetes.io/${container.name}`,
  );
  return ["seccomp.security.alpha.kubernetes.io/pod", ...keys].flatMap((key) => {
    const profile = pod.metadata?.annotations?.[key];
    return profile === undefined || profile === "docker/default" || isConfining(profile)
      ? []
      : unconfinedBy(key, profile);
  });
}

function isConfining(annotation: string): boolean {
  return annotation === "runtime/default" || annotation.startsWith("localhost/");
}

function unconfinedBy(key: string, profile: string): Violation {
  return {
    field: `metadata.annotations[${key}]`,
    message: `the annotation ${key} is "${profile}"; set it to runtime/default or localhost/NAME`,
  };
}
