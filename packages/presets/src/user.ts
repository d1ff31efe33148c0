import type { k8s } from "@pratique/core";

/** The user that the Pod's spec gives a container. Undefined where the image decides. */
export function userOf(container: k8s.Container, { spec }: k8s.Pod): number | bigint | undefined {
  return container.securityContext?.runAsUser ?? spec?.securityContext?.runAsUser;
}

/** Whether the container is sure not to run as root, whatever its image says. */
export function runsAsNonRoot(container: k8s.Container, pod: k8s.Pod): boolean {
  const user = userOf(container, pod);
  if (user != null) return user > 0;
  return (container.securityContext?.runAsNonRoot ?? pod.spec?.securityContext?.runAsNonRoot) === true;
}
