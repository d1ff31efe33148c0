import { isRecord, type KubeObject, secretText } from "@pratique/core";

export type Mask = (text: string) => string;

/** A longer value is sought in pieces, which bounds the work for each character, and finds a value that was cut short. */
const PIECE_LENGTH = 32;

/** It repeats the values, or earlier ones, with escapes of its own. */
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Hides the values of the Secrets among these objects wherever a text quotes them, as a policy's message may. */
export function maskOf(objects: (KubeObject | null | undefined)[]): Mask {
  const values = objects.flatMap((object) => (object?.kind === "Secret" ? valuesOf(object) : []));
  const pieces = new Set([...new Set(values)].flatMap(spellingsOf).flatMap(piecesOf));
  const lengthsByInitial = new Map<string, Set<number>>();
  for (const piece of pieces) {
    lengthsByInitial.set(
      piece.charAt(0),
      (lengthsByInitial.get(piece.charAt(0)) ?? new Set<number>()).add(piece.length),
    );
  }
  if (pieces.size === 0) return (text) => text;

  return (text) => {
    let masked = "";
    let hiddenTo = 0;
    for (let start = 0; start < text.length; start++) {
      for (const length of lengthsByInitial.get(text.charAt(start)) ?? []) {
        const end = start + length;
        if (end <= hiddenTo || end > text.length) continue;
        if (!pieces.has(text.slice(start, end)) || isPartOfWord(text, start, end)) continue;
        if (start > hiddenTo || hiddenTo === 0) masked += `${text.slice(hiddenTo, start)}(masked)`;
        hiddenTo = end;
      }
    }
    return masked + text.slice(hiddenTo);
  };
}

function valuesOf({ data, stringData, metadata }: KubeObject): string[] {
  const texts = (map: unknown): string[] =>
    isRecord(map) ? Object.values(map).filter((value) => typeof value === "string") : [];
  return [
    ...texts(data).flatMap((value) => [value, secretText(value) ?? ""]),
    ...texts(stringData),
    ...texts({ applied: metadata?.annotations?.[LAST_APPLIED] }),
  ];
}

function spellingsOf(value: string): string[] {
  const spellings = [value, JSON.stringify(value).slice(1, -1), ...value.split("\n").map((line) => line.trim())];
  return [...new Set(spellings)].filter((spelling) => spelling.trim() !== "");
}

function piecesOf(value: string): string[] {
  const pieces = [value.slice(-PIECE_LENGTH)];
  for (let end = PIECE_LENGTH; end < value.length; end += PIECE_LENGTH)
    pieces.push(value.slice(end - PIECE_LENGTH, end));
  return pieces;
}

/** A value of a character or three turns up inside many words, so it counts only where it stands alone. */
function isPartOfWord(text: string, start: number, end: number): boolean {
  return (
    end - start < 4 && /^\w+$/.test(text.slice(start, end)) && /\w/.test(text.charAt(start - 1) + text.charAt(end))
  );
}
