import { mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Answer } from "../answers.js";
import type { Dice } from "../dice.js";
import { labelling, validating, writeList } from "./documents.js";
import { HERE, POD, reviewOf } from "./reviews.js";

// Each version of the policies denies other lots of Pods, and signs what it does with its number.

const actionsOf = (version: number): string => `
import { a, Capability } from "pratique";

const version: number = ${version};
export const lots = new Capability({ name: "lots" });
const created = lots.When(a.Pod).IsCreated();
created.Mutate((pod) => pod.SetLabel("action", String(version)));
created.Validate(async (pod) =>
  Number(pod.Raw.metadata.labels.lot) % 3 === version % 3 ? pod.Deny("action=" + version) : pod.Approve(),
);
`;

function documentsOf(version: number): object[] {
  const expression = `int(object.metadata.labels.lot) % 7 != ${version % 7} && object.metadata.name.matches('^pod-|v${version}')`;
  const rules = [{ enforce: { workloads: { registries: [{ exp: `:${version % 4}$` }] } } }];
  return [
    ...validating("lots", ["pods"], [{ expression, message: `cel=${version}` }]),
    ...labelling("labels", ["pods"], `${version}`),
    {
      apiVersion: "pratique.dev/v1alpha1",
      kind: "Tenant",
      metadata: { name: "billing" },
      spec: { owners: [{ kind: "Group", name: "leads" }], rules },
    },
  ];
}

/** Swaps a link to a folder of policies, as the kubelet does, and gives the link. */
export function publishVersion(parent: string, version: number, isBroken = false): string {
  const [folder, next, link] = [join(parent, `v${version}`), join(parent, "next"), join(parent, "policies")];
  mkdirSync(folder);
  writeFileSync(join(folder, "actions.ts"), actionsOf(version));
  const broken = isBroken ? validating("broken", ["pods"], [{ expression: "1 +" }]) : [];
  writeList(join(folder, "documents.json"), [...documentsOf(version), ...broken]);
  symlinkSync(folder, next);
  renameSync(next, link);
  return link;
}

export interface Call {
  path: string;
  uid: string;
  text: string;
  /** The summary of the right answer. */
  expectedUnder: (version: number) => string;
}

const MALFORMED: ((text: string) => string)[] = [
  (text) => text.slice(0, -7),
  (text) => text.replace('"CREATE"', '"PAINT"'),
  (text) => text.replace('"status":{}', `"status":${"[".repeat(300)}${"]".repeat(300)}`),
];

/** Its names are all new, so that whatever is kept by a name grows. */
export function callNumber(number: number, dice: Dice): Call {
  const [uid, name, lot] = [`call-${number}`, `pod-${number}`, dice.below(84)];
  const metadata = { name, namespace: "billing", labels: { lot: `${lot}`, [`key-${number}`]: name } };
  const containers = POD.spec?.containers.map((one) => ({ ...one, image: `example.com/${name}:${lot % 4}` }));
  const object = JSON.stringify({ ...POD, metadata, spec: { ...POD.spec, containers } });
  const text = reviewOf(
    { uid, name, userInfo: { username: `user-${number}` }, dryRun: dice.chance(5), object: HERE },
    object,
  );
  const phase = dice.chance(40) ? "mutate" : "validate";
  const call = { path: `/${phase}?timeout=30s`, uid, text };

  if (dice.chance(5)) return { ...call, text: dice.pick(MALFORMED)(text), expectedUnder: () => "refused 400" };
  if (phase === "mutate") return { ...call, expectedUnder: (v) => `allowed action=${v} applied=${v} patched=${v}` };
  return {
    ...call,
    expectedUnder(v) {
      const denials = [
        lot % 3 === v % 3 && `action=${v}`,
        lot % 7 === v % 7 && `cel=${v}`,
        lot % 4 === v % 4 && "example.com",
      ];
      return [denials.some(Boolean) ? "denied" : "allowed", ...denials.filter(Boolean)].join(" ");
    },
  };
}

/** The outcome, who denied, and the labels that were set. A Tenant's denial quotes the image. */
export function summaryOf({ outcome, message, patch = [] }: Answer): string {
  const labels = patch.flatMap(({ path, value }) =>
    path.startsWith("/metadata/labels/") ? `${path.slice(17)}=${String(value)}` : [],
  );
  return [outcome, ...[...new Set(message.match(/(action|cel)=\d+|example\.com/g)), ...labels].sort()].join(" ");
}
