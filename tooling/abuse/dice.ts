/** Choices that follow from a seed and a number alone, so that any one input can be made again without the others. */
export class Dice {
  #state: number;

  constructor(seed: number, number: number) {
    this.#state = scramble(scramble(seed) + number);
  }

  readonly below = (count: number): number => scramble((this.#state = (this.#state + 0x9e3779b9) | 0)) % count;
  readonly chance = (percent: number): boolean => this.below(100) < percent;
  readonly pick = <T>(choices: readonly T[]): T => choices[this.below(choices.length)] as T;
  readonly times = <T>(count: number, make: (i: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));
  readonly some = <T>(choices: readonly T[], most: number): T[] => [
    ...new Set(this.times(1 + this.below(most), () => this.pick(choices))),
  ];
}

/** MurmurHash3's last step. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
