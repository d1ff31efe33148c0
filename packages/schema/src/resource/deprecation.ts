import type { AdmissionRequest, Finding } from "@pratique/core";
import type { Definition } from "../definition/read.js";

/** The warning for a request in a deprecated version, which names the best version that is newer. */
export function deprecation({ spec, versions }: Definition, { kind }: AdmissionRequest): Finding[] {
  const used = versions.find(({ name }) => name === kind.version);
  if (!used?.deprecated) return [];
  const title = (version: string): string => `${spec.group}/${version} ${spec.names.kind}`;
  const [successor] = versions
    .filter(({ name, served, deprecated }) => served && !deprecated && compareVersions(name, used.name) > 0)
    .sort((left, right) => compareVersions(right.name, left.name));
  const standard = `${title(used.name)} is deprecated${successor ? `; use ${title(successor.name)}` : ""}`;
  return [{ action: "warn", message: used.deprecationWarning ?? standard }];
}

/** Kubernetes' order: v2, v1, v2beta1, v1beta2, v1beta1, v1alpha1, then any other name alphabetically. */
function compareVersions(left: string, right: string): number {
  const rank = (name: string): number => {
    const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(name) ?? [];
    return major === undefined
      ? 0
      : (stage === "alpha" ? 1e12 : stage ? 2e12 : 3e12) + Number(major) * 1e6 + Number(minor);
  };
  return rank(left) - rank(right) || right.localeCompare(left);
}
