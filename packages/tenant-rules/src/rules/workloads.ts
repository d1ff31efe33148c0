import { CONTAINER_LISTS, type k8s, qosClassOf } from "@pratique/core";
import type { Report } from "../report.js";
import type { Target, Workloads } from "../schema/workloads.js";
import { anyOf, type Clause, type ClauseMaker, type Item, judge, literalItem, matcherItem } from "./clauses.js";

interface RegistryClause extends Clause<string> {
  entries: (Item<string> & { pullPolicies: readonly string[] })[];
}

/** The clauses for images, by the list in a Pod's spec that they concern, and for the Pod as a whole. */
export type WorkloadClauses = Record<ContainerList | "volumes", RegistryClause[]> &
  Record<"qosClasses" | "schedulers", Clause<string>[]>;

type ContainerList = (typeof CONTAINER_LISTS)[number];

export function compileWorkloads(workloads: Workloads = {}, clause: ClauseMaker): WorkloadClauses {
  const { targets = [], registries = [] } = workloads;
  const entries = registries.map((entry) => ({ ...matcherItem(entry), pullPolicies: entry.policy ?? [] }));
  const images = clause(anyOf(entries)).map((one) => ({ ...one, entries }));
  const at = (target: Target): RegistryClause[] => (targets.length === 0 || targets.includes(target) ? images : []);
  return {
    containers: at("pod/containers"),
    initContainers: at("pod/initcontainers"),
    ephemeralContainers: at("pod/ephemeralcontainers"),
    volumes: at("pod/volumes"),
    qosClasses: clause(workloads.qosClasses?.map(literalItem)),
    schedulers: clause(workloads.schedulers?.map(matcherItem)),
  };
}

/** Registries and pull policies. */
export function validateImages(clauses: WorkloadClauses, { spec }: k8s.Pod, report: Report): void {
  for (const list of CONTAINER_LISTS) {
    if (clauses[list].length === 0) continue;
    spec?.[list]?.forEach(({ image, imagePullPolicy }, i) =>
      judgeImage(clauses[list], image, imagePullPolicy, report, () => [
        `spec.${list}[${i}].image`,
        `spec.${list}[${i}].imagePullPolicy`,
      ]),
    );
  }
  spec?.volumes?.forEach(({ image }, i) => {
    if (!image) return;
    judgeImage(clauses.volumes, image.reference, image.pullPolicy, report, () => [
      `spec.volumes[${i}].image.reference`,
      `spec.volumes[${i}].image.pullPolicy`,
    ]);
  });
}

export function validateQosClass({ qosClasses }: WorkloadClauses, pod: k8s.Pod, report: Report): void {
  if (qosClasses.length === 0) return;
  const value = qosClassOf(pod);
  judge(qosClasses, value, report, () => ({ field: "status.qosClass", noun: "QoS class", value }));
}

export function validateScheduler(clauses: WorkloadClauses, { spec }: k8s.Pod, report: Report): void {
  const scheduler = spec?.schedulerName;
  if (!scheduler) return;
  judge(clauses.schedulers, scheduler, report, () => ({
    field: "spec.schedulerName",
    noun: "scheduler",
    value: scheduler,
  }));
}

function judgeImage(
  clauses: readonly RegistryClause[],
  given: string | undefined,
  pullPolicy: string | undefined,
  report: Report,
  fields: () => [image: string, pullPolicy: string],
): void {
  const image = given ?? "";
  const allowing = judge(clauses, image, report, () => ({ field: fields()[0], noun: "image", value: image }));
  if (!allowing) return;
  const { entries, rule } = allowing;
  const { pullPolicies = [] } = (entries.length === 1 ? entries[0] : entries.find((one) => one.matches(image))) ?? {};
  if (pullPolicies.length === 0 || (pullPolicy && pullPolicies.includes(pullPolicy))) return;
  const what = pullPolicy
    ? `the pull policy "${pullPolicy}" of the image "${image}" is not allowed`
    : `a pull policy for the image "${image}" is required`;
  report.deny(fields()[1], what, rule, `allowed: ${pullPolicies.join(", ")}`);
}
