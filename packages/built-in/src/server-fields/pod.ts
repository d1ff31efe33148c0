import { allContainersOf, cloneJson, getOwn, jsonEqual, type k8s, type Labels } from "@pratique/core";

type Term = Pick<k8s.PodAffinityTerm, "labelSelector" | "matchLabelKeys" | "mismatchLabelKeys">;

const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";

/** The parts of a Pod's spec that select other Pods. */
export function selectingTermsOf({ affinity, topologySpreadConstraints = [] }: k8s.PodSpec): Term[] {
  if (!affinity) return topologySpreadConstraints;
  const terms = [affinity.podAffinity, affinity.podAntiAffinity].flatMap((one) => [
    ...(one?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(one?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
  return [...terms, ...topologySpreadConstraints];
}

/** A new Pod's selectors get an expression for each of their label keys, with the Pod's own value. */
export function withLabelKeysSelected(given: k8s.Pod): k8s.Pod {
  if (!given.spec || !selectingTermsOf(given.spec).some((term) => term.matchLabelKeys ?? term.mismatchLabelKeys))
    return given;
  const spec = cloneJson(given.spec);
  for (const term of selectingTermsOf(spec)) addLabelKeys(term, given.metadata?.labels ?? {});
  return { ...given, spec };
}

/** A new Pod's containers get the profiles that the older annotations name. */
export function withAppArmorFields(given: k8s.Pod): k8s.Pod {
  const { annotations = {} } = given.metadata ?? {};
  if (!given.spec || !Object.keys(annotations).some((key) => key.startsWith(APP_ARMOR))) return given;
  const spec = cloneJson(given.spec);
  for (const container of spec.os?.name === "windows" ? [] : allContainersOf(spec)) {
    const appArmorProfile = profileOf(getOwn(annotations, APP_ARMOR + container.name));
    if (appArmorProfile && !jsonEqual(appArmorProfile, spec.securityContext?.appArmorProfile))
      container.securityContext = { appArmorProfile, ...container.securityContext };
  }
  return { ...given, spec };
}

function addLabelKeys({ labelSelector, matchLabelKeys = [], mismatchLabelKeys = [] }: Term, labels: Labels): void {
  const add = (key: string, operator: "In" | "NotIn"): void => {
    const value = getOwn(labels, key);
    if (labelSelector && value !== undefined)
      (labelSelector.matchExpressions ??= []).push({ key, operator, values: [value] });
  };
  for (const key of matchLabelKeys) add(key, "In");
  for (const key of mismatchLabelKeys) add(key, "NotIn");
}

function profileOf(annotation = ""): k8s.AppArmorProfile | undefined {
  if (annotation === "runtime/default") return { type: "RuntimeDefault" };
  if (annotation === "unconfined") return { type: "Unconfined" };
  const [, localhostProfile] = /^localhost\/(\S+)$/.exec(annotation) ?? [];
  return localhostProfile ? { type: "Localhost", localhostProfile } : undefined;
}
