/** `; did you mean "x"?` if one of the known names is close to the given one, and otherwise nothing. */
export function didYouMean(given: string, known: Iterable<string>): string {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const typed = plain(given);
  let best: string | undefined;
  let fewest = typed.length < 5 ? 2 : 3;
  for (const name of known) {
    const candidate = plain(name);
    const edits = Math.abs(candidate.length - typed.length) < fewest ? editsBetween(typed, candidate) : Infinity;
    if (edits < fewest) [best, fewest] = [name, edits];
  }
  return best === undefined ? "" : `; did you mean "${best}"?`;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editsBetween(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swapped));
    }
  }
  return at(a.length, b.length);
}
