import { createHmac } from "node:crypto";
import { addressOf, type KubeObject } from "@pratique/core";
import { keyOf } from "../writer.js";
import { isGenerationLabel, SIGNATURE } from "./labels.js";

/*
 * Anyone can write an output's labels, and they come along when an object is copied. So an output that may have to be
 * deleted is signed, with a key of its policy's: the signature holds for one address and one trigger.
 */

function signatureOf(object: KubeObject, key: string): string {
  const labels = Object.entries(object.metadata?.labels ?? {}).filter(([name]) => isGenerationLabel(name));
  const signed = [keyOf(addressOf(object)), ...labels.map((pair) => pair.join("=")).sort()];
  return createHmac("sha256", key).update(signed.join("\n")).digest("hex");
}

export function sign(output: KubeObject, key: string): KubeObject {
  const annotations = { ...output.metadata?.annotations, [SIGNATURE]: signatureOf(output, key) };
  return { ...output, metadata: { ...output.metadata, annotations } };
}

export function isSigned(object: KubeObject, key: string | undefined): boolean {
  return key !== undefined && object.metadata?.annotations?.[SIGNATURE] === signatureOf(object, key);
}
