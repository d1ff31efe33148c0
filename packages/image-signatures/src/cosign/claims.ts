import { type JsonObject, listOf, recordOf } from "@pratique/core";
import { parseObject } from "../registry/repository.js";
import type { Signature } from "./signature.js";

export const SIGNATURE_PREDICATE = "https://sigstore.dev/cosign/sign/v1";

/** The names that `cosign attest --type` takes. */
const PREDICATE_TYPES = new Map([
  ["custom", "https://cosign.sigstore.dev/attestation/v1"],
  ["cyclonedx", "https://cyclonedx.org/bom"],
  ["link", "https://in-toto.io/Link/v1"],
  ["openvex", "https://openvex.dev/ns"],
  ["slsaprovenance", "https://slsa.dev/provenance/v0.2"],
  ["slsaprovenance02", "https://slsa.dev/provenance/v0.2"],
  ["slsaprovenance1", "https://slsa.dev/provenance/v1"],
  ["spdx", "https://spdx.dev/Document"],
  ["spdxjson", "https://spdx.dev/Document"],
  ["vuln", "https://cosign.sigstore.dev/attestation/vuln/v1"],
]);

export interface Claims {
  digest: string;
  predicateType?: string;
  annotations?: Readonly<Record<string, string>>;
}

/** Returns the payload if it says what is asked. This is what ties a signature to one image. */
export function checkClaims(
  { format, payload }: Signature,
  { digest, predicateType, annotations = {} }: Claims,
): JsonObject {
  const content = parseObject(payload, "the signed payload");
  const carried = format === "in-toto" ? statementAnnotations(content, digest) : payloadAnnotations(content, digest);
  if (!carried) throw new Error("the signature is for another image");
  if (predicateType !== undefined && content.predicateType !== (PREDICATE_TYPES.get(predicateType) ?? predicateType)) {
    throw new Error(`the attestation is not of type ${predicateType}`);
  }
  for (const [name, value] of Object.entries(annotations)) {
    if (carried[name] !== value) throw new Error(`the signature lacks the annotation ${name}=${value}`);
  }
  return content;
}

function statementAnnotations({ subject }: JsonObject, digest: string): Record<string, unknown> | undefined {
  const own = listOf(subject).find(
    (entry) => recordOf(recordOf(entry).digest).sha256 === digest.slice("sha256:".length),
  );
  return own === undefined ? undefined : recordOf(recordOf(own).annotations);
}

function payloadAnnotations({ critical, optional }: JsonObject, digest: string): Record<string, unknown> | undefined {
  return recordOf(recordOf(critical).image)["docker-manifest-digest"] === digest ? recordOf(optional) : undefined;
}
