/**
 * Measures the sides in turn, in the opposite order each round, so that a change in the machine's pace hits all alike.
 * Gives each side's results, by round.
 */
export async function takeTurns<Side, Result>(
  rounds: number,
  sides: readonly Side[],
  measure: (side: Side) => Result | Promise<Result>,
): Promise<Result[][]> {
  const turns = sides.map((side) => ({ side, results: [] as Result[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { side, results } of round % 2 === 0 ? turns : turns.toReversed()) results.push(await measure(side));
  }
  return turns.map(({ results }) => results);
}
