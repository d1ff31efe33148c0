import { match } from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Command, commandTable, compareCommands } from "../commands.js";
import { save, saveList } from "../files.js";
import { PRATIQUE } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";

const times = <T>(count: number, make: (i: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));

function configMap(name: string, data: object, labels = {}): object {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, labels }, data };
}

function command(name: string, args: string[], status: number, summary: string): Command {
  return { name, args: [PRATIQUE, ...args], status, check: (stdout) => match(stdout, new RegExp(summary)) };
}

/** Every module judges every object, and one denies it. */
function project(bench: Bench, modules: number): { test: Command; check: Command } {
  const policies = `policies-${modules}`;
  mkdirSync(join(bench.folder, policies));
  times(modules, (i) => {
    const code = `import { a, Capability } from "pratique";
export const rules = new Capability({ name: "rules-${i}" });
rules.When(a.ConfigMap).IsCreated().Alias("key").Validate((r) => (r.Raw.data?.["key-${i}"] ? r.Deny("no") : r.Approve()));`;
    return save(bench, `${policies}/${i}.ts`, code);
  });
  const count = 2 * modules;
  const objects = times(count, (i) => configMap(`object-${i}`, { [`key-${i % modules}`]: "set" }));
  const tests = objects.map((resource, i) => ({
    name: `${i}`,
    resource,
    expect: { deniedBy: `rules-${i % modules}/key` },
  }));
  const file = save(bench, `${count}.test.yaml`, JSON.stringify({ policies, tests }, null, 1));
  const inputs = [saveList(bench, `objects-${count}.json`, objects), "--policies", join(bench.folder, policies)];
  return {
    test: command(`\`test\` of ${count} on ${modules} modules`, ["test", file], 0, `${count} passed`),
    check: command(`\`check\` of those ${count} objects`, ["check", ...inputs], 1, `${count} denied`),
  };
}

/** A binding selects one of the ConfigMaps, all of which are params. */
function amongParams(bench: Bench, count: number): Command {
  const common = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: "closed" } };
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] }];
  const paramRef = { selector: { matchLabels: { team: "team-1" } }, parameterNotFoundAction: "Allow" };
  const policy = saveList(bench, "closed.json", [
    {
      ...common,
      kind: "ValidatingAdmissionPolicy",
      spec: {
        paramKind: { apiVersion: "v1", kind: "ConfigMap" },
        matchConstraints: { resourceRules },
        validations: [{ expression: "params.data.open == 'yes'" }],
      },
    },
    {
      ...common,
      kind: "ValidatingAdmissionPolicyBinding",
      spec: { policyName: "closed", validationActions: ["Deny"], paramRef },
    },
  ]);
  const params = times(count, (i) => configMap(`params-${i}`, { open: "no" }, { team: `team-${i}` }));
  const objects = saveList(
    bench,
    `new-${count}.json`,
    times(count, (i) => configMap(`new-${i}`, {})),
  );
  const args = ["check", objects, "--policies", policy, "--cluster", saveList(bench, `params-${count}.json`, params)];
  return command(`\`check\` of ${count} among as many params`, args, 1, `0 allowed`);
}

export default {
  description: "`test` as tests and policies grow, and against `check`; a `paramRef.selector` as its kind grows",
  async run(bench) {
    const rounds = bench.rounds / 6;
    const [few, many] = [project(bench, 10), project(bench, 100)];
    const growth = await compareCommands(rounds, [few.test, many.test]);
    const against = await compareCommands(rounds, [many.check, many.test]);
    const params = await compareCommands(rounds, [amongParams(bench, 500), amongParams(bench, 5000)]);
    const ratio = ({ cpu: [base, other] }: typeof growth): number[] => ratios(other, base);
    return {
      tables: [commandTable("Tests and params", [...growth.rows, ...against.rows.slice(0, 1), ...params.rows])],
      figures: { testMany: ratio(growth), testAgainstCheck: ratio(against), selectedParams: ratio(params) },
    };
  },
} satisfies Suite;
