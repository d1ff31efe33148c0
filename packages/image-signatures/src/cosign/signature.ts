import { bundleFromJSON, envelopeFromJSON, type TransparencyLogEntry } from "@sigstore/bundle";
import { dsse, RFC3161Timestamp, X509Certificate } from "@sigstore/core";
import { TransparencyLogEntry as LogEntry } from "@sigstore/protobuf-specs";
import { type JsonObject, recordOf } from "@pratique/core";
import { parseObject } from "../registry/repository.js";
import { certificatesIn } from "./pem.js";

/** One signature or attestation in either format. Nothing in it has been checked. */
export interface Signature {
  /** An in-toto statement, or the "simple signing" payload of a `.sig` tag. */
  format: "in-toto" | "simple-signing";
  payload: Buffer;
  /** What `signature` covers. */
  signed: Buffer;
  signature: Buffer;
  /** What `timestamps` cover. */
  timestamped: Buffer;
  /** Leaf first. */
  certificates: X509Certificate[];
  logEntries: TransparencyLogEntry[];
  timestamps: RFC3161Timestamp[];
}

type Annotations = Readonly<Record<string, unknown>>;
type Signed = Pick<Signature, "format" | "payload" | "signed" | "signature">;

const IN_TOTO = "application/vnd.in-toto+json";

export function readBundle(content: Buffer): Signature {
  const bundle = bundleFromJSON(parseObject(content, "a bundle"));
  if (bundle.content.$case !== "dsseEnvelope") throw new Error("the bundle holds no DSSE envelope");
  const { content: key, tlogEntries, timestampVerificationData } = bundle.verificationMaterial;
  const chain = key.$case === "x509CertificateChain" ? key.x509CertificateChain.certificates : [];
  const signed = readEnvelope(bundle.content.dsseEnvelope);
  return {
    ...signed,
    timestamped: signed.signature,
    certificates: (key.$case === "certificate" ? [key.certificate] : chain).map(({ rawBytes }) =>
      X509Certificate.parse(Buffer.from(rawBytes)),
    ),
    logEntries: tlogEntries,
    timestamps: (timestampVerificationData?.rfc3161Timestamps ?? []).map(({ signedTimestamp }) =>
      RFC3161Timestamp.parse(Buffer.from(signedTimestamp)),
    ),
  };
}

/** A layer of a `.sig` tag. */
export function readSignatureLayer(payload: Buffer, annotations: Annotations): Signature {
  const signature = Buffer.from(textOf(annotations["dev.cosignproject.cosign/signature"]), "base64");
  const evidence = readEvidence(annotations);
  return { format: "simple-signing", payload, signed: payload, signature, timestamped: signature, ...evidence };
}

/** A layer of an `.att` tag. */
export function readAttestationLayer(content: Buffer, annotations: Annotations): Signature {
  const signed = readEnvelope(envelopeFromJSON(parseObject(content, "an attestation")));
  return { ...signed, timestamped: content, ...readEvidence(annotations) };
}

function readEnvelope({ payloadType, payload, signatures: [first] }: ReturnType<typeof envelopeFromJSON>): Signed {
  if (payloadType !== IN_TOTO || !first) throw new Error("the envelope holds no signed in-toto statement");
  return { format: "in-toto", payload, signed: dsse.preAuthEncoding(payloadType, payload), signature: first.sig };
}

function readEvidence(annotations: Annotations): Pick<Signature, "certificates" | "logEntries" | "timestamps"> {
  const annotation = (name: string): string => textOf(annotations[`dev.sigstore.cosign/${name}`]);
  const objectsIn = (name: string): JsonObject[] =>
    annotation(name) ? [parseObject(annotation(name), `the annotation ${name}`)] : [];
  return {
    certificates: certificatesIn(annotation("certificate") && annotation("certificate") + annotation("chain")),
    logEntries: objectsIn("bundle").map(toLogEntry),
    timestamps: objectsIn("rfc3161timestamp").map(({ SignedRFC3161Timestamp: response }) =>
      RFC3161Timestamp.parse(Buffer.from(textOf(response), "base64")),
    ),
  };
}

/** Rekor's promise to log an entry, in the form that a bundle gives it. */
function toLogEntry({
  SignedEntryTimestamp: signedEntryTimestamp,
  Payload: promised,
}: JsonObject): TransparencyLogEntry {
  const { body, integratedTime, logIndex, logID } = recordOf(promised);
  const { kind, apiVersion: version } = parseObject(Buffer.from(textOf(body), "base64"), "a log entry");
  return LogEntry.fromJSON({
    logIndex,
    logId: { keyId: Buffer.from(textOf(logID), "hex").toString("base64") },
    kindVersion: { kind, version },
    integratedTime,
    inclusionPromise: { signedEntryTimestamp },
    canonicalizedBody: body,
  }) as TransparencyLogEntry;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
