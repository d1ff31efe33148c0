import { isRecord, type KubeObject, secretText } from "@pratique/core";

export type Mask = (text: string) => string;

/** Hides the values of the Secrets among these objects wherever a text quotes them, as a policy's message may. */
export function maskOf(objects: (KubeObject | null | undefined)[]): Mask {
  const secrets = objects.filter((object): object is KubeObject => object?.kind === "Secret");
  const values = secrets
    .flatMap(({ data, stringData }) => [
      ...textsIn(data).flatMap((value) => [value, secretText(value) ?? ""]),
      ...textsIn(stringData),
    ])
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split("\n").map((line) => line.trim())]);
  // The longest first, so that a short value cannot break up a long one that holds it.
  const hidden = [...new Set(values)].filter((value) => value.trim() !== "").sort((a, b) => b.length - a.length);
  if (hidden.length === 0) return (text) => text;
  return (text) =>
    hidden.reduce((parts, value) => parts.flatMap((part) => splitAt(part, value)), [text]).join("(masked)");
}

function textsIn(map: unknown): string[] {
  return isRecord(map) ? Object.values(map).filter((value) => typeof value === "string") : [];
}

/** A value of a character or three turns up inside many words, so it counts only where it stands alone. */
function splitAt(text: string, value: string): string[] {
  return text.split(value.length < 4 && /^\w+$/.test(value) ? new RegExp(`\\b${value}\\b`) : value);
}
