import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  isAllowed,
  type KubeObject,
  parseJson,
  type PatchOperation,
  type PolicyFinding,
  stringifyJson,
} from "@pratique/core";
import type { Mutation } from "@pratique/mutate";

/** What admission made of one request. */
export interface Outcome {
  /** As mutation got it. */
  request: AdmissionRequest;
  allowed: boolean;
  findings: PolicyFinding[];
  patch: PatchOperation[];
  /** After mutation. Null on DELETE. */
  object: KubeObject | null;
}

/** The API server's own part between the two phases. */
export type Interlude = (mutated: KubeObject) => {
  object: KubeObject;
  findings: PolicyFinding[];
  generatedName?: string;
};

/** Mutation, then validation of its result. As in the API server, a denial in one step skips the next. */
export async function admit(
  admitter: Admitter,
  request: AdmissionRequest,
  call: Call,
  interlude: Interlude = (object) => ({ object, findings: [] }),
): Promise<Outcome> {
  const mutation: Mutation = await admitter.mutate(request, call);
  // Through text, as over the wire: a draft can hold `undefined`, a Date, or a constant that its policy goes on using.
  const mutated = mutation.object
    ? (parseJson(stringifyJson(mutation.object), Infinity) as KubeObject)
    : request.object;
  const between = mutated && isAllowed(mutation) ? interlude(mutated) : undefined;
  const object = between?.object ?? mutated ?? null;

  const findings = [...mutation.findings, ...(between?.findings ?? [])];
  if (isAllowed({ findings })) {
    const name = between?.generatedName;
    const named =
      name === undefined ? { object } : { name, object: { ...object, metadata: { ...object?.metadata, name } } };
    findings.push(...(await admitter.validate({ ...request, ...named }, call)).findings);
  }
  return { request, allowed: isAllowed({ findings }), findings, patch: mutation.patch ?? [], object };
}
