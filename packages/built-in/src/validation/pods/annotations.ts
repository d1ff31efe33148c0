import { getOwn, type k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "../field-path.js";
import { format, MAX_INT32, relativePath } from "../formats.js";
import { quote } from "../rules.js";
import type { PodSpec } from "./containers.js";

type Profile = Sparse<k8s.SeccompProfile>;

const APPARMOR = "container.apparmor.security.beta.kubernetes.io/";
const SECCOMP = "container.seccomp.security.alpha.kubernetes.io/";
const POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";

const NO_EFFECT: Record<string, string> = {
  "scheduler.alpha.kubernetes.io/critical-pod": "priorityClassName",
  "security.alpha.kubernetes.io/sysctls": "securityContext.sysctls",
  "security.alpha.kubernetes.io/unsafe-sysctls": "securityContext.sysctls",
};

const profileName = format(
  /^(runtime\/default$|unconfined$|localhost\/)/,
  "runtime/default, unconfined or localhost/NAME",
);

const deletionCost = format(
  (text) => /^(0|-\d+|[1-9]\d*)$/.test(text) && Math.abs(Number(text) + 0.5) < MAX_INT32 + 1,
  "a 32-bit integer",
);

const annotationFor = ({ type, localhostProfile = "" }: Profile): string =>
  type === "Localhost" ? `localhost/${localhostProfile}` : type === "Unconfined" ? "unconfined" : "runtime/default";

/** `at` is the place of the annotations, and `specAt` that of the spec. */
export function checkPodAnnotations(
  annotations: Record<string, string>,
  spec: PodSpec,
  at: FieldPath,
  specAt: FieldPath,
): void {
  const containers = new Map(
    (["initContainers", "containers"] as const).flatMap((list) =>
      (spec[list] ?? []).map(
        (container, i) => [container.name, { container, at: specAt.child(list).item(i) }] as const,
      ),
    ),
  );
  const agrees = (value: string, profile: Profile | undefined, place: FieldPath): void => {
    if (profile && annotationFor(profile) !== value)
      place.child("type").error(`differs from the annotation's ${quote(value)}: remove the annotation`);
  };
  for (const [key, value] of Object.entries(annotations)) {
    const place = at.item(key);
    const successor = getOwn(NO_EFFECT, key);
    const owner = containers.get(key.slice(key.indexOf("/") + 1));
    if (successor) {
      place.warn(`has no effect: use ${successor}`);
    } else if (key === "controller.kubernetes.io/pod-deletion-cost") {
      deletionCost(value, place);
    } else if (key === "kubernetes.io/config.mirror" && !spec.nodeName) {
      place.error("marks a mirror Pod, which needs spec.nodeName");
    } else if (key.startsWith(APPARMOR)) {
      if (!owner) place.error("names no container of this Pod");
      if (value) profileName(value, place);
      const own = owner?.container.securityContext?.appArmorProfile;
      const inherited = spec.securityContext?.appArmorProfile;
      // In a Pod, but not in a template, the annotation becomes the container's own profile.
      const effective = own ?? (at.validation.object.kind === "Pod" ? undefined : inherited);
      if (owner) agrees(value, effective, owner.at.child("securityContext.appArmorProfile"));
      if (!own && (!inherited || annotationFor(inherited) !== value))
        place.warn("is deprecated: use securityContext.appArmorProfile");
    } else if (key === POD_SECCOMP || key.startsWith(SECCOMP)) {
      const name = value === "docker/default" ? "runtime/default" : value;
      profileName(name, at.child(key));
      if (name.startsWith("localhost/")) relativePath(name.slice("localhost/".length), at.child(key));
      const [holder, holderAt] = key === POD_SECCOMP ? [spec, specAt] : [owner?.container, owner?.at];
      const profile = holder?.securityContext?.seccompProfile;
      if (holderAt) agrees(name, profile, holderAt.child("securityContext.seccompProfile"));
      if (holder && !profile) place.warn("has no effect: use securityContext.seccompProfile");
    }
  }
}
