import { cloneJson } from "@pratique/core";
import type { PodSpec } from "./containers.js";

/** A copy without the fields that the API server drops, because their feature gates are off by default. */
export function withoutGatedFields(given: PodSpec = {}): PodSpec {
  const spec = cloneJson(given);
  delete spec.hostnameOverride;
  const images = new Set(spec.volumes?.filter(({ image }) => image).map(({ name }) => name));
  spec.volumes = spec.volumes?.filter(({ image }) => !image) ?? [];
  for (const source of spec.volumes.flatMap(({ projected }) => projected?.sources ?? [])) {
    delete source.clusterTrustBundle;
    delete source.podCertificate;
  }
  for (const container of spec.containers ?? []) delete container.restartPolicy;
  for (const container of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
    if (container.restartPolicy !== "Always") delete container.restartPolicy;
    delete container.restartPolicyRules;
    delete container.lifecycle?.stopSignal;
    if (container.lifecycle && Object.keys(container.lifecycle).length === 0) delete container.lifecycle;
    for (const { valueFrom } of container.env ?? []) delete valueFrom?.fileKeyRef;
    container.volumeMounts = container.volumeMounts?.filter(({ name }) => !images.has(name)) ?? [];
  }
  return spec;
}
