import type { k8s, Mutator, Plugin } from "@pratique/core";
import { containersOf } from "@pratique/pod-security";
import { isKubernetesOwn } from "./kubernetes-own.js";
import { runsAsNonRoot, userOf } from "./user.js";

const NAME = "secure-defaults";
const SECCOMP_ANNOTATION = "seccomp.security.alpha.kubernetes.io/";

/** Moves new Pods towards the restricted standard. It fills in only what is unset, and leaves what could stop a container. */
export function secureDefaults(): Plugin {
  return {
    name: NAME,
    mutators: [
      podDefault("seccomp", "Sets the Pod's seccomp profile to RuntimeDefault.", (pod) => {
        // The API server refuses a profile that disagrees with the old annotations.
        const isAnnotated = Object.keys(pod.metadata?.annotations ?? {}).some((key) =>
          key.includes(SECCOMP_ANNOTATION),
        );
        if (
          !pod.spec ||
          isAnnotated ||
          containersOf(pod).every(({ container }) => container.securityContext?.seccompProfile)
        )
          return;
        (pod.spec.securityContext ??= {}).seccompProfile ??= { type: "RuntimeDefault" };
      }),

      containerDefault(
        "privilege-escalation",
        "Sets allowPrivilegeEscalation to false, unless the container asks for privileges or capabilities.",
        (container) => {
          const added = container.securityContext?.capabilities?.add ?? [];
          if (added.some((name) => name !== "NET_BIND_SERVICE")) return;
          (container.securityContext ??= {}).allowPrivilegeEscalation ??= false;
        },
      ),

      containerDefault(
        "run-as-non-root",
        "Sets runAsNonRoot where the Pod names a user other than root. An image's own user is not known in admission.",
        (container, pod) => {
          if (!userOf(container, pod) || pod.spec?.securityContext?.runAsNonRoot != null) return;
          (container.securityContext ??= {}).runAsNonRoot ??= true;
        },
      ),

      containerDefault(
        "capabilities",
        "Drops all capabilities but NET_BIND_SERVICE from a non-root container. Many images need theirs to start as root.",
        (container, pod) => {
          if (!runsAsNonRoot(container, pod) || container.securityContext?.allowPrivilegeEscalation) return;
          // A program whose file carries NET_BIND_SERVICE, as many web servers' do, cannot start without it.
          (container.securityContext ??= {}).capabilities ??= { drop: ["ALL"], add: ["NET_BIND_SERVICE"] };
        },
      ),
    ],
  };
}

/** These fields cannot change once a Pod exists, so only its creation matches. */
function podDefault(name: string, description: string, fillIn: (pod: k8s.Pod) => void): Mutator {
  return {
    id: `${NAME}/${name}`,
    name: `${NAME}/${name}`,
    severity: "medium",
    category: "Pod Security",
    description,
    match: { resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"] }] },
    mutate(draft, request) {
      const pod = draft.object as k8s.Pod;
      if (!isForWindows(pod) && !isKubernetesOwn(request)) fillIn(pod);
    },
  };
}

function containerDefault(
  name: string,
  description: string,
  fillIn: (container: k8s.Container, pod: k8s.Pod) => void,
): Mutator {
  return podDefault(name, description, (pod) => {
    for (const { container } of containersOf(pod)) if (!container.securityContext?.privileged) fillIn(container, pod);
  });
}

/** The API server refuses Linux's settings in such a Pod. */
function isForWindows({ spec }: k8s.Pod): boolean {
  return (spec?.os?.name ?? spec?.nodeSelector?.["kubernetes.io/os"]) === "windows";
}
