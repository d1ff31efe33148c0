import { posix } from "node:path";
import type { k8s } from "@pratique/core";
import { containersOf, CONTROLS } from "@pratique/pod-security";
import { changesImage, ruleOf } from "../pod-security.js";
import { POD_WRITES, type Rule } from "../rule.js";
import { runsAsNonRoot } from "../user.js";

/** Where runtimes listen. On a node, /var/run is a link to /run. */
const SOCKETS = [
  "/run/containerd/containerd.sock",
  "/run/k3s/containerd/containerd.sock",
  "/run/crio/crio.sock",
  "/run/cri-dockerd.sock",
  "/run/docker.sock",
  "/run/dockershim.sock",
  "/run/podman/podman.sock",
];
const SOCKET_NAMES = SOCKETS.map((socket) => posix.basename(socket));

function resolve(...paths: string[]): string {
  return posix.resolve("/", posix.join(...paths)).replace(/^\/var\/run(?=\/|$)/, "/run");
}

/** Only root can open a socket, so a node exporter that reads `/` as another user is no way to it. */
function reachesRuntime(pod: k8s.Pod, volume: string, hostPath: string): boolean {
  const isSocket = (path: string): boolean => SOCKET_NAMES.includes(posix.basename(path));
  const holdsSocket = (path: string): boolean => path === "/" || SOCKETS.some((one) => one.startsWith(`${path}/`));
  return (
    isSocket(resolve(hostPath)) ||
    containersOf(pod).some(({ container }) =>
      container.volumeMounts?.some(({ name, subPath }) => {
        if (name !== volume) return false;
        const path = resolve(hostPath, subPath ?? "");
        return isSocket(path) || (holdsSocket(path) && !runsAsNonRoot(container, pod));
      }),
    )
  );
}

const controls = (...names: string[]): Rule<k8s.Pod>[] =>
  CONTROLS.filter(({ name }) => names.includes(name)).map(ruleOf);

/** The worst that the baseline Pod Security Standard forbids, for those who use this preset alone. */
export const NODE_ACCESS_RULES: Rule<k8s.Pod>[] = [
  ...controls("privileged").map((rule) => ({ ...rule, name: "no-privileged" })),
  {
    name: "no-runtime-socket",
    action: "deny",
    severity: "critical",
    reason: "Whoever can reach the container runtime can start a privileged container. A read-only mount is enough.",
    match: POD_WRITES,
    judgesAfresh: changesImage,
    check: (pod) =>
      (pod.spec?.volumes ?? []).flatMap(({ name, hostPath }, index) => {
        if (!hostPath || !reachesRuntime(pod, name, hostPath.path)) return [];
        return {
          field: `spec.volumes[${index}].hostPath.path`,
          message: `volume "${name}" exposes the container runtime's socket through ${hostPath.path}; remove it, or mount only the files that are needed`,
        };
      }),
  },
  // Node agents need these, so they only warn.
  ...controls("host-namespaces", "host-path-volumes").map((rule): Rule<k8s.Pod> => ({
    ...rule,
    name: `no-${rule.name}`,
    action: "warn",
    severity: "high",
  })),
];
