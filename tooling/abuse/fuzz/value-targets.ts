import { equal } from "node:assert/strict";
import { DYN, kubernetesEnvironment } from "@pratique/cel";
import { compileTrial } from "@pratique/cel-policy";
import { Cidr, IpAddress, MemoryCluster, Quantity, stringifyJson } from "@pratique/core";
import { parseDocuments } from "@pratique/loader";
import type { Dice } from "../dice.js";
import { requestFor } from "./admission.js";
import { generators } from "./generators.js";
import { mutateText } from "./mutation.js";
import { SAMPLE_TEXT } from "./samples.js";
import type { Target } from "./targets.js";

const oftenMutated = (dice: Dice, text: string): string => (dice.chance(60) ? mutateText(dice, text) : text);

const environment = kubernetesEnvironment().extend({ variables: { object: DYN, request: DYN, namespaceObject: DYN } });
const request = requestFor(generators.sample("sample"));
const context = { cluster: new MemoryCluster(), signal: new AbortController().signal };

export const expressions: Target = {
  generate: (dice) => oftenMutated(dice, generators.randomExpression(dice)),
  async run(source) {
    environment.compile(source).estimateCost();
    stringifyJson(await compileTrial(source).evaluate(request, context));
  },
};

function randomQuantity({ pick, below, times }: Dice): string {
  const digits = (): string => times(pick([0, 1, 1, 2, 3, 10, 19, 40]), () => below(10)).join("");
  const exponent = `${pick(["e", "E"])}${pick(["", "+", "-"])}${pick([0, 3, 18, 19, 308, 9999, 2 ** 31 - 1, 2 ** 31, 2 ** 63])}`;
  const suffix = pick([
    "",
    "n",
    "u",
    "m",
    "k",
    "M",
    "G",
    "T",
    "P",
    "E",
    "Ki",
    "Mi",
    "Gi",
    "Ei",
    exponent,
    exponent,
    exponent,
  ]);
  return `${pick(["", "", "+", "-"])}${digits()}${pick(["", `.${digits()}`])}${suffix}`;
}

export const quantities: Target = {
  generate: (dice) => JSON.stringify([oftenMutated(dice, randomQuantity(dice)), randomQuantity(dice)]),
  run(input) {
    const [one, other] = (JSON.parse(input) as string[]).map((text) => Quantity.parse(text)) as [Quantity, Quantity];
    equal(one.compare(other) + other.compare(one), 0);
    for (const use of [one.toString(), one.toInt64(), one.toNumber()])
      equal(Number.isNaN(use) && one.sign !== 0, false);
    equal(one.add(other).subtract(other).compare(one), 0);
    one.multiplyDown(other, 3).toString();
    one.multiply("1.5").toString();
  },
};

function randomAddress({ pick, below, times, chance }: Dice): string {
  const four = times(4, () => pick([0, 1, 10, 127, 255, below(256)])).join(".");
  const groups = (count: number): string =>
    times(count, () => pick([0, 0, 0xffff, below(65_536)]).toString(16)).join(":");
  const address = pick([
    four,
    groups(8),
    `${groups(below(4))}::${groups(below(4))}`,
    `::ffff:${four}`,
    `${groups(6)}:${four}`,
  ]);
  return chance(50) ? `${address}/${pick([0, 8, 32, below(33), below(130)])}` : address;
}

export const addresses: Target = {
  generate: (dice) => oftenMutated(dice, randomAddress(dice)),
  run(text) {
    if (text.includes("/")) {
      const range = Cidr.parse(text);
      equal(Cidr.parse(range.toString()).equals(range), true);
      equal(range.masked().containsCidr(range), true);
    } else {
      const address = IpAddress.parse(text);
      equal(IpAddress.parse(address.toString()).equals(address), true);
      equal(address.unmapped().isMapped, false);
    }
  },
};

export const yaml: Target = {
  generate: (dice) => mutateText(dice, dice.some(SAMPLE_TEXT.split("---\n"), 2).join("---\n")),
  run: (text) => parseDocuments(text, "input.yaml"),
};
