import { isRecord, type KubeObject, type SourceDocument } from "@pratique/core";
import type { Outcome, ScanOptions } from "@pratique/engine";
import { setLogMask } from "./log-mask.js";
import type { Checked } from "./check-result.js";
import { redactionOf } from "./redaction.js";
import { type ScanResult, toScanResult } from "./scan-result.js";
import { foreignFinderOf, type Mask, maskOf, SecretValues } from "./secret-mask.js";

export type Judge = (document: SourceDocument, judge: () => Promise<Outcome>) => Promise<Checked>;

/** Judges documents so that neither a result nor a policy's log shows their Secrets, or those that exist already. */
export function maskingSecrets(documents: SourceDocument[], existing: readonly KubeObject[]): Judge {
  return maskingWith(foreignFinderOf([...documents.flatMap(objectsIn), ...existing]));
}

/** The same against a real cluster. Tell `onRead` of each object before a policy gets it. */
export function maskingLiveSecrets(documents: SourceDocument[]): {
  judge: Judge;
  onRead: (object: KubeObject) => void;
} {
  const values = new SecretValues();
  for (const object of documents.flatMap(objectsIn)) values.add(object);
  return { judge: maskingWith(values.find), onRead: (object) => values.add(object) };
}

function maskingWith(others: Parameters<typeof maskOf>[1]): Judge {
  return async (document, judge) => {
    setLogMask(maskOf(objectsIn(document), others));
    const outcome = await judge();
    return { document, outcome, redaction: redactionOf(outcome, document.object, others) };
  };
}

/** The same for a scan, which learns of the other Secrets only as the policies read them. */
export function maskingScan(
  report: (result: ScanResult) => void,
): Pick<ScanOptions, "onObject" | "report"> & { onRead(object: KubeObject): void } {
  const read = new SecretValues();
  setLogMask(maskOf([], read.find));
  return {
    onRead: (object) => read.add(object),
    onObject(object) {
      // Most objects are judged without a line in the log.
      let mask: Mask | undefined;
      setLogMask((text) => (mask ??= maskOf([object], read.find))(text));
    },
    report: (scanned) => report(toScanResult(scanned, read.isEmpty ? undefined : read.find)),
  };
}

export function objectsIn({ object }: SourceDocument): KubeObject[] {
  const { kind, request } = object;
  return kind === "AdmissionReview" && isRecord(request)
    ? [request.object, request.oldObject].filter(isRecord)
    : [object];
}
