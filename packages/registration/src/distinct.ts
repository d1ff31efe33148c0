/** Sorted too, so that replicas which list the same names write the same text. */
export function distinct(names: readonly string[]): string[] {
  return [...new Set(names)].sort();
}
