import { getOwn, jsonEqual, type k8s, parseAmounts } from "@pratique/core";
import type { Deny } from "../findings.js";

type RuntimeClass = Pick<k8s.RuntimeClass, "overhead" | "scheduling">;

/** Gives a Pod its class's overhead, node selector and tolerations. `found` is undefined if the class is known to be missing. */
export function withRuntimeClass(pod: k8s.Pod, found: RuntimeClass | undefined, deny: Deny): k8s.Pod {
  const name = pod.spec?.runtimeClassName;
  if (!pod.spec || name === undefined) return pod;
  if (!found) {
    deny(`RuntimeClass "${name}" not found`, "spec.runtimeClassName");
    return pod;
  }
  const spec = { ...pod.spec };
  if (found.overhead?.podFixed) spec.overhead ??= found.overhead.podFixed;

  const { nodeSelector, tolerations } = found.scheduling ?? {};
  for (const [key, value] of Object.entries(nodeSelector ?? {})) {
    const own = getOwn(spec.nodeSelector, key);
    if (own === undefined || own === value) continue;
    deny(`conflict: it is "${own}", but the RuntimeClass ${name} selects "${value}"`, `spec.nodeSelector[${key}]`);
  }
  if (nodeSelector) spec.nodeSelector = { ...nodeSelector, ...spec.nodeSelector };
  const all = [...(spec.tolerations ?? []), ...(tolerations ?? [])];
  if (found.scheduling && all.length > 0) spec.tolerations = withoutRedundant(all);
  return { ...pod, spec };
}

/** A Pod's overhead comes from its class alone. */
export function checkOverhead({ spec }: k8s.Pod, found: RuntimeClass | undefined, deny: Deny): void {
  const fixed = found?.overhead?.podFixed;
  if (!fixed) {
    if (spec?.overhead) deny("it is set, but the Pod has no RuntimeClass that defines an overhead", "spec.overhead");
    return;
  }
  const [own, wanted] = [parseAmounts(spec?.overhead), parseAmounts(fixed)];
  if (own.size === wanted.size && [...wanted].every(([name, amount]) => own.get(name)?.compare(amount) === 0)) return;
  deny(`it differs from the overhead of the RuntimeClass ${spec?.runtimeClassName ?? ""}`, "spec.overhead");
}

/** Of equal tolerations, the first stays. */
function withoutRedundant(all: k8s.Toleration[]): k8s.Toleration[] {
  return all.filter((one, i) => !all.some((other, j) => (jsonEqual(one, other) ? j < i : covers(other, one))));
}

function covers(wide: k8s.Toleration, narrow: k8s.Toleration): boolean {
  const isAnyValue = wide.operator === "Exists";
  const seconds = ({ tolerationSeconds }: k8s.Toleration): number => tolerationSeconds ?? Infinity;
  return (
    (wide.key === narrow.key || (!wide.key && isAnyValue)) &&
    (!wide.effect || wide.effect === narrow.effect) &&
    (wide.effect !== "NoExecute" || seconds(wide) >= seconds(narrow)) &&
    (isAnyValue || (narrow.operator === "Equal" && wide.value === narrow.value))
  );
}
