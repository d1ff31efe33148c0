import { NAMESPACE_NAME_LABEL, type Phase } from "@pratique/core";
import { checkAllMutatorsRan, checkAllowed, checkAllValidatorsRun } from "../action-checks.js";
import { compare, type Side } from "../compare.js";
import { inputPath, saveList } from "../files.js";
import { startPratique } from "../servers.js";
import type { Bench, Outcome, Suite } from "../suite.js";

const PODS = { apiGroups: [""], apiVersions: ["*"], operations: ["CREATE", "UPDATE"], resources: ["pods"] };
const when = (expression: string): object => ({ matchConditions: [{ name: "applies", expression }] });

/** The ways in which an exception misses a request. All but the first name every policy. */
const MISSES: ((other: string) => object)[] = [
  (other) => ({ policies: [other] }),
  (other) => ({ match: { namespaceSelector: { matchLabels: { [NAMESPACE_NAME_LABEL]: other } } } }),
  (other) => ({ match: { objectSelector: { matchLabels: { app: other } } } }),
  (other) => ({ match: { resourceRules: [{ ...PODS, resourceNames: [other] }] } }),
  (other) => ({ match: { resourceRules: [{ ...PODS, resources: [other] }] } }),
  (other) => when(`request.userInfo.username == "${other}"`),
  (other) => when(`object.metadata.?generateName.orValue("").matches("^${other}-[a-z0-9]+-$")`),
];

async function sidesOf(bench: Bench, name: string, more: string[]): Promise<Record<Phase, Side>> {
  const { review } = bench;
  const server = await startPratique(bench, name.replaceAll(" ", "-"), ["--policies", inputPath("matching"), ...more]);
  await checkAllValidatorsRun(server, review);
  const check: Side["check"] = (answer) => checkAllMutatorsRan(answer, review);
  return {
    validate: { server, review, name: `Validate, ${name}`, phase: "validate", check: checkAllowed },
    mutate: { server, review, name: `Mutate, ${name}`, phase: "mutate", check },
  };
}

async function measure(bench: Bench): Promise<Outcome> {
  const exceptions = Array.from({ length: 1000 }, (_, i) => ({
    apiVersion: "pratique.dev/v1alpha1",
    kind: "PolicyException",
    metadata: { name: `other-${i}` },
    spec: { policies: ["*"], reason: "for another request", ...MISSES[i % MISSES.length]?.(`other-${i}`) },
  }));
  const none = await sidesOf(bench, "no exception", []);
  const many = await sidesOf(bench, "1000 exceptions", ["--policies", saveList(bench, "exceptions.json", exceptions)]);
  const measured = await compare(bench, [none.validate, many.validate, none.mutate, many.mutate]);
  return {
    tables: [measured.table("Ten actions, alone and among 1,000 exceptions that don't match")],
    figures: {
      validateAmongExceptions: measured.cpuRatios(many.validate, none.validate),
      mutateAmongExceptions: measured.cpuRatios(many.mutate, none.mutate),
    },
  };
}

export default {
  description: "ten Mutate and ten Validate actions, with and without 1,000 PolicyExceptions that don't match",
  run: measure,
} satisfies Suite;
