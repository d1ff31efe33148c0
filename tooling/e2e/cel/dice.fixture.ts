import fc from "fast-check";

/** Seeded choices. */
export function diceFor(seed) {
  const rolls = fc.sample(fc.noBias(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat())))), { seed, numRuns: 1 })[0];
  const below = (count) => rolls.next().value % count;
  const pick = (choices) => choices[below(choices.length)];
  const chance = (percent) => below(100) < percent;
  const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  const some = (choices, most) => [...new Set(times(1 + below(most), () => pick(choices)))];
  return { below, pick, chance, times, some };
}
