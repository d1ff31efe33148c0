import { type AdmissionRequest, isAllowed, type PolicyFinding } from "@pratique/core";
import type { Outcome } from "../pipeline.js";
import { podRequestFor, workloadIn } from "./pod-request.js";
import { inTemplate } from "./template-fields.js";

/**
 * What admission would make of the Pod of a workload, with the findings' fields given in the template. Undefined for
 * any other request. `own` are the workload's findings, which are not repeated. `createPod` is the API server's part.
 */
export async function judgePods<T extends Pick<Outcome, "allowed" | "findings" | "object">>(
  request: AdmissionRequest,
  own: readonly PolicyFinding[],
  createPod: (request: AdmissionRequest) => Promise<T>,
): Promise<T | undefined> {
  const { object } = request;
  const workload = workloadIn(request);
  const podRequest = workload && podRequestFor(request, workload);
  if (!object || !podRequest) return undefined;
  const outcome = await createPod(podRequest);
  const placed = outcome.findings.map((finding) => inTemplate(finding, outcome.object ?? {}, object, workload));
  const findings = withoutRepeats(placed, own);
  const kept = new Set(findings);
  const repeated = placed.filter((finding) => !kept.has(finding));
  return { ...outcome, findings, allowed: isAllowed({ findings }), ...(repeated.length > 0 && { repeated }) };
}

/** An autogen rule sees only the template, so where it is silent, what its policy finds on the Pod is news. */
export function withoutRepeats(ofPod: PolicyFinding[], own: readonly PolicyFinding[]): PolicyFinding[] {
  if (own.length === 0) return ofPod;
  const keyOf = ({ id, policy, action, field, message }: PolicyFinding): string =>
    JSON.stringify([id ?? policy, action, field, message]);
  const reported = new Set(own.map(keyOf));
  const ids = new Set(own.map(({ id }) => id));
  return ofPod.filter((finding) => !reported.has(keyOf(finding)) && !ids.has(`${finding.id ?? ""}/autogen`));
}
