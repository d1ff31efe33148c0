import type { k8s } from "@pratique/core";
import { containersOf, type PodContainer } from "@pratique/pod-security";
import { POD_WRITES, type Rule } from "../rule.js";

/** Ephemeral containers are left out: they are for debugging, and can have no resources or probes. */
function declaredIn(pod: k8s.Pod): PodContainer[] {
  return containersOf(pod).filter(({ list }) => list !== "ephemeralContainers");
}

/** The containers of a Pod that is meant to keep running. A Job's have nothing to probe. */
function serversIn(pod: k8s.Pod): PodContainer[] {
  const keepsRunning = (pod.spec?.restartPolicy ?? "Always") === "Always";
  return keepsRunning ? containersOf(pod).filter(({ list }) => list === "containers") : [];
}

function isPinned(image: string): boolean {
  // A colon before the last slash belongs to the registry's port.
  const name = image.slice(image.lastIndexOf("/") + 1);
  return name.includes("@") || (name.includes(":") && !name.endsWith(":latest"));
}

/** A limit with no request is the request too. */
function requests(resources: k8s.ResourceRequirements | undefined, name: string): boolean {
  return (resources?.requests?.[name] ?? resources?.limits?.[name]) != null;
}

const SECRET_NAME = /(^|_)(PASSWORD|PASSWD|SECRET_(ACCESS_)?KEY|CLIENT_SECRET|API_?KEY|PRIVATE_KEY|TOKEN)$/i;
/** A path, a reference that something else resolves, or a switch such as ALLOW_EMPTY_PASSWORD=no. */
const NO_SECRET = /^\/|\$[({]|^vault:|^(true|false|yes|no|on|off|0|1)$/i;

export const POD_RULES: Rule<k8s.Pod>[] = [
  {
    name: "pinned-images",
    action: "deny",
    severity: "medium",
    reason: "With a floating tag, each restart may run different code, and a rollback changes nothing.",
    match: POD_WRITES,
    check: (pod) =>
      declaredIn(pod)
        // `auto` is a placeholder that Istio's injector replaces, and a template may leave the image to one too.
        .filter(({ container: { image } }) => image && image !== "auto" && !isPinned(image))
        .map(({ container: { name, image = "" }, field }) => ({
          field: `${field}.image`,
          message: `container "${name}" runs ${image}, which can change; give the image a version tag or a digest`,
        })),
  },
  {
    name: "resource-requests",
    action: "deny",
    severity: "medium",
    reason: "The scheduler counts a container with no requests as free, overfills its node, and it is evicted first.",
    match: POD_WRITES,
    check: (pod) =>
      declaredIn(pod)
        // An init container that ends borrows what the others have requested.
        .filter(({ container, list }) => list === "containers" || container.restartPolicy === "Always")
        .flatMap(({ container, field }) => {
          const missing = ["cpu", "memory"].filter(
            (name) => !requests(container.resources, name) && !requests(pod.spec?.resources, name),
          );
          if (missing.length === 0) return [];
          const fields = missing.map((name) => `resources.requests.${name}`).join(" and ");
          return {
            field: `${field}.resources.requests`,
            message: `container "${container.name}" requests no ${missing.join(" or ")}; set ${fields}`,
          };
        }),
  },
  {
    name: "memory-limits",
    action: "deny",
    severity: "medium",
    reason: "One container with a leak and no limit can take the memory of every Pod on its node.",
    match: POD_WRITES,
    check: (pod) =>
      declaredIn(pod)
        .filter(({ container }) => (container.resources?.limits?.memory ?? pod.spec?.resources?.limits?.memory) == null)
        .map(({ container, field }) => ({
          field: `${field}.resources.limits.memory`,
          message: `container "${container.name}" can use any amount of memory; set resources.limits.memory`,
        })),
  },
  {
    name: "readiness-probes",
    action: "warn",
    severity: "low",
    reason: "Without a readiness probe, a Pod gets traffic before it can answer, and a broken rollout continues.",
    match: POD_WRITES,
    check: (pod) =>
      serversIn(pod)
        .filter(({ container }) => container.ports?.length && !container.readinessProbe)
        .map(({ container, field }) => ({
          field: `${field}.readinessProbe`,
          message: `container "${container.name}" has ports but no readiness probe; add readinessProbe`,
        })),
  },
  {
    name: "liveness-probes",
    action: "warn",
    severity: "low",
    reason: "Without a liveness probe, a container that hangs is never restarted.",
    match: POD_WRITES,
    check: (pod) =>
      serversIn(pod)
        .filter(({ container }) => !container.livenessProbe)
        .map(({ container, field }) => ({
          field: `${field}.livenessProbe`,
          message: `container "${container.name}" is not restarted if it hangs; add livenessProbe`,
        })),
  },
  {
    name: "read-only-root-filesystem",
    action: "warn",
    severity: "low",
    reason: "An intruder who cannot write to a container's files cannot replace its programs.",
    match: POD_WRITES,
    check: (pod) =>
      // Windows has no such setting.
      (pod.spec?.os?.name === "windows" ? [] : declaredIn(pod))
        .filter(({ container }) => !container.securityContext?.readOnlyRootFilesystem)
        .map(({ container, field }) => ({
          field: `${field}.securityContext.readOnlyRootFilesystem`,
          message: `container "${container.name}" can change its own files; set securityContext.readOnlyRootFilesystem to true`,
        })),
  },
  {
    name: "no-plain-secrets",
    action: "warn",
    severity: "high",
    reason: "A password in a Pod's spec is visible to everyone who can read the Pod, its workload or its repository.",
    match: POD_WRITES,
    check: (pod) =>
      declaredIn(pod).flatMap(({ container, field }) =>
        (container.env ?? []).flatMap(({ name, value }, index) => {
          if (!value || !SECRET_NAME.test(name) || NO_SECRET.test(value)) return [];
          return {
            field: `${field}.env[${index}].value`,
            message: `container "${container.name}" has ${name} in plain text; put it in a Secret and use valueFrom.secretKeyRef`,
          };
        }),
      ),
  },
];
