import {
  type AdmissionRequest,
  guessPlural,
  isAllowed,
  type KubeObject,
  kindOf,
  MemoryCluster,
  placeIn,
  type PolicyFinding,
  requestFor,
} from "@pratique/core";
import { Findings } from "./findings.js";
import { builtInRules } from "./rules.js";

export interface DryRunResult {
  allowed: boolean;
  findings: PolicyFinding[];
  /** As it would be stored, or else as far as it got. */
  object: KubeObject;
}

/** What the API server would say to the creation of an object, in a cluster that holds `existing` and no policy. */
export async function dryRun(manifest: KubeObject, existing: Iterable<KubeObject> = []): Promise<DryRunResult> {
  const cluster = new MemoryCluster(existing);
  const rules = builtInRules({ cluster });
  const { admission } = rules;
  const kind = kindOf(manifest);
  const resource = cluster.resourceOf(kind) ?? {
    ...kind,
    resource: guessPlural(kind.kind),
    namespaced: true,
    subresources: [],
  };
  const decoding = new Findings();
  decoding.addProblems("validation", rules.findManifestProblems(manifest));

  let object = rules.applyDefaults(placeIn("default", manifest, resource));
  const findings = decoding.all;
  const steps = [
    (request: AdmissionRequest) => admission.mutate(request),
    (request: AdmissionRequest) => admission.validate(request),
    async (request: AdmissionRequest) => ({ object, findings: await admission.checkQuota(request) }),
  ];
  for (const step of steps) {
    if (!isAllowed({ findings })) break;
    const result = await step(requestFor({ uid: "", resource, object, oldObject: null, dryRun: true }));
    object = result.object;
    findings.push(...result.findings);
  }
  return { allowed: isAllowed({ findings }), findings, object };
}
