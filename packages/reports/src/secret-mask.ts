import { isRecord, type KubeObject, secretText } from "@pratique/core";

export type Mask = (text: string) => string;

/** The length of the value, or piece of one, that begins at `start`; otherwise 0. */
export type Finder = (text: string, start: number) => number;

export const MASKED = "(masked)";

/** Any other field of a Secret counts as its values, so that a misspelt `stringdata` does too. */
export const PUBLIC_FIELDS = new Set(["apiVersion", "kind", "metadata", "type", "immutable", "spec", "status"]);

/** In what is said of another object, a shorter value such as `true` or `admin` is most likely just a word. */
const MIN_FOREIGN_LENGTH = 8;

/** A longer value is sought in pieces, which bounds the work for each character, and finds a value that was cut short. */
const PIECE_LENGTH = 32;

/** It repeats the values, or earlier ones, with escapes of its own. */
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** A misspelt kind is denied, and its result is printed all the same. */
export function isSecret({ kind }: KubeObject): boolean {
  return /^secrets?$/i.test(kind ?? "");
}

/** Hides the values of the Secrets among these objects wherever a text quotes them, as a policy's message may. */
export function maskOf(objects: (KubeObject | null | undefined)[], others?: Finder): Mask {
  const finders = [finderOf(objects, 1), others].filter((finder) => finder !== undefined);
  if (finders.length === 0) return (text) => text;
  // In one pass, since a value that holds another would not be recognised once that is masked.
  return (text) => {
    let masked = "";
    let hiddenTo = 0;
    for (let start = 0; start < text.length; start++) {
      for (const find of finders) {
        const end = start + find(text, start);
        if (end === start || end <= hiddenTo) continue;
        if (start > hiddenTo || hiddenTo === 0) masked += text.slice(hiddenTo, start) + MASKED;
        hiddenTo = end;
      }
    }
    return masked + text.slice(hiddenTo);
  };
}

/** Finds these Secrets' values in what is said of other objects. Undefined if there is none. */
export function foreignFinderOf(objects: KubeObject[]): Finder | undefined {
  return finderOf(objects, MIN_FOREIGN_LENGTH);
}

function finderOf(objects: (KubeObject | null | undefined)[], minLength: number): Finder | undefined {
  if (!objects.some((object) => object && isSecret(object))) return undefined;
  const values = new SecretValues(minLength);
  for (const object of objects) if (object) values.add(object);
  return values.isEmpty ? undefined : values.find;
}

/** The values of the Secrets that have been seen so far. */
export class SecretValues {
  readonly #pieces = new Set<string>();
  readonly #lengthsByInitial = new Map<string, Set<number>>();

  constructor(private readonly minLength = MIN_FOREIGN_LENGTH) {}

  get isEmpty(): boolean {
    return this.#pieces.size === 0;
  }

  /** Takes any object, and keeps nothing of one that is no Secret. */
  add(object: KubeObject): void {
    if (!isSecret(object)) return;
    const spellings = [...new Set(valuesOf(object))].flatMap(spellingsOf);
    for (const piece of spellings.filter(({ length }) => length >= this.minLength).flatMap(piecesOf)) {
      this.#pieces.add(piece);
      const lengths = this.#lengthsByInitial.get(piece.charAt(0)) ?? new Set<number>();
      this.#lengthsByInitial.set(piece.charAt(0), lengths.add(piece.length));
    }
  }

  readonly find: Finder = (text, start) => {
    let longest = 0;
    for (const length of this.#lengthsByInitial.get(text.charAt(start)) ?? []) {
      const end = start + length;
      if (length <= longest || end > text.length) continue;
      if (this.#pieces.has(text.slice(start, end)) && !isPartOfWord(text, start, end)) longest = length;
    }
    return longest;
  };
}

function valuesOf(secret: KubeObject): string[] {
  const fields = Object.entries(secret).filter(([field]) => !PUBLIC_FIELDS.has(field));
  return [
    ...fields.flatMap(([, value]) => leavesOf(value)),
    ...leavesOf(secret.data).map((value) => secretText(value) ?? ""),
    ...leavesOf(secret.stringData).map((value) => Buffer.from(value).toString("base64")),
    ...leavesOf(secret.metadata?.annotations?.[LAST_APPLIED]),
  ];
}

/** A PIN that lacks its quotes is a number. */
function leavesOf(value: unknown): string[] {
  if (isRecord(value) || Array.isArray(value)) return Object.values(value).flatMap(leavesOf);
  return typeof value === "string" || typeof value === "number" || typeof value === "bigint" ? [String(value)] : [];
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
