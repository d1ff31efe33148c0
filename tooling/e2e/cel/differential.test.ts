import { isDeepStrictEqual } from "node:util";
import { guessPlural, parseJson } from "@pratique/core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  admitterOf,
  lint,
  matching,
  mutating,
  validating,
  widget,
  widgetDefinition,
} from "../../../packages/cel-policy/src/policies.fixture.js";
import { createRequest } from "../../../packages/core/src/requests.fixture.js";
import { eventually, hasPrograms, serverIsBefore } from "../../control-plane/index.js";
import { startWebhookSpy } from "../../generate/webhook-spy.js";
import { diceFor } from "./dice.fixture.js";
import { BAD_DOCUMENTS, SCENARIOS } from "./scenarios.fixture.js";
import { randomExpression, sample } from "./expressions.fixture.js";
import { EXISTING, NAMESPACES, randomCall, randomMatching } from "./matching.fixture.js";
import { ADA, Oracle } from "./oracle.fixture.js";
import { randomPatch } from "./patches.fixture.js";

/** To run it long: `DIFFERENTIAL_ROUNDS=50 DIFFERENTIAL_SEED=1000 vitest run tooling/e2e/cel`. */
const { DIFFERENTIAL_ROUNDS = "1", DIFFERENTIAL_SEED = "1" } = process.env;
const SEEDS = Array.from({ length: Number(DIFFERENTIAL_ROUNDS) }, (_, i) => Number(DIFFERENTIAL_SEED) + i);

const requestFor = (object) => createRequest(object, { userInfo: ADA, dryRun: true });
const messagesOf = ({ findings }, action) =>
  findings.filter((one) => one.action === action).map(({ message }) => message);
/** Where the API server speaks of Go's types, Pratique has words of its own. */
const refusal = (code, message) => ({
  code,
  message: /^JSON Patch|resulted in error|type mismatch/.test(message) ? message : "",
});
/** A panic in the API server ends the request with no answer. */
const asPanic = (error) => (error.code === "ECONNRESET" ? { status: 500, denial: "panic" } : Promise.reject(error));
const disagreements = (rows) => rows.filter(({ server, pratique }) => !isDeepStrictEqual(server, pratique));

// The oracle needs MutatingAdmissionPolicy, which came as beta with 1.34.
describe.skipIf(!hasPrograms() || serverIsBefore("1.34"))("CEL policies give the API server's answers", () => {
  let oracle;
  beforeAll(async () => {
    oracle = await Oracle.start();
    await oracle.create(widgetDefinition());
    await eventually("the CRD", async () => (await oracle.apply(widget("first", {}))).status === 201);
    for (const object of [...NAMESPACES, ...EXISTING]) await oracle.create(object);
  });
  afterAll(() => oracle?.stop());

  test.each(BAD_DOCUMENTS)("the faults of a bad $kind", async (document) => {
    const server = await oracle.lint(document);
    expect(server).not.toEqual([]);
    expect(
      lint(document)
        .map(({ path, message }) => `${path}: ${message}`)
        .sort(),
    ).toEqual(server.sort());
  });

  test("chosen policies at the edges", async () => {
    const policies = SCENARIOS.flatMap((scenario) => scenario.policies);
    await oracle.install(policies);
    const { mutate, validate } = admitterOf(policies, oracle.cluster);
    const rows = [];
    for (const { object } of SCENARIOS) {
      const { body, denial, warnings } = await oracle.apply(object);
      const mutation = mutate(requestFor(object));
      const mutated = mutation.object ?? object;
      const findings = [...mutation.findings, ...validate(requestFor(mutated)).findings];
      const [ownDenial] = messagesOf({ findings }, "deny");
      const changeable = ({ data, spec, metadata }) => ({ data, size: spec?.size, labels: metadata.labels });
      rows.push({
        name: object.metadata.name,
        server: denial ?? { ...changeable(body), warnings: warnings.sort() },
        pratique: ownDenial ?? { ...changeable(mutated), warnings: messagesOf({ findings }, "warn").sort() },
      });
    }
    expect(disagreements(rows)).toEqual([]);
  });

  test.each(SEEDS)("generated expressions, seed %i", async (seed) => {
    const dice = diceFor(seed);
    // Each is a variable, which is evaluated only for the object of its name.
    const generated = dice.times(200, (i) => ({ name: `e${i}`, expression: randomExpression(dice) }));
    const [draft] = validating("draft", { variables: generated, validations: ["true"] });
    const refusals = {
      server: await oracle.lint(draft),
      pratique: lint(draft).map(({ path, message }) => `${path}: ${message}`),
    };
    const refusalOf = (side, i) => refusals[side].find((text) => text.startsWith(`spec.variables[${i}].`));
    const compiled = generated.map((one, i) => ({
      ...one,
      server: refusalOf("server", i),
      pratique: refusalOf("pratique", i),
    }));
    expect.soft(disagreements(compiled)).toEqual([]);

    const variables = generated.filter((_, i) => !refusalOf("server", i) && !refusalOf("pratique", i));
    const groups = dice.times(Math.ceil(variables.length / 20), (i) => variables.slice(i * 20, i * 20 + 20));
    const policies = groups.flatMap((group, i) => {
      const isFor = (name) => `object.metadata.name == '${name}'`;
      const validations = group.map(({ name }) => ({
        expression: `${isFor(name)} ? variables.${name} == '' : true`,
        messageExpression: `${isFor(name)} ? variables.${name} : ''`,
      }));
      const constraints = matching("widgets", { resourceNames: group.map(({ name }) => name) });
      return validating(`group-${i}`, { ...constraints, variables: group, validations });
    });
    await oracle.install(policies);
    const { validate } = admitterOf(policies, oracle.cluster);
    const rows = [];
    for (const { name, expression } of variables) {
      const [pratique] = messagesOf(validate(requestFor(sample(name))), "deny");
      rows.push({ expression, server: (await oracle.apply(sample(name))).denial, pratique });
    }
    expect(disagreements(rows)).toEqual([]);
    expect(rows.filter(({ server }) => server.startsWith('"')).length).toBeGreaterThan(80);
  });

  test.each(SEEDS)("generated match rules, seed %i", async (seed) => {
    const dice = diceFor(seed);
    // So few that the API server cuts no warning short.
    const policies = dice.times(30, (i) => randomMatching(`p${i}`, dice)).flat();
    await oracle.install(policies);
    const { validate } = admitterOf(policies, oracle.cluster);
    const rows = [];
    for (const call of dice.times(60, () => randomCall(dice))) {
      const { request, warnings, denial } = await oracle.send(...call);
      expect(request, denial).toBeDefined();
      const server = warnings.filter((text) => /^p\d/.test(text)).sort();
      rows.push({ call, server, pratique: messagesOf(validate(request), "warn").sort() });
    }
    expect(disagreements(rows)).toEqual([]);
    expect(rows.flatMap(({ server }) => server).length).toBeGreaterThan(50);
  });

  test.each(SEEDS)("generated patches, seed %i", async (seed) => {
    const dice = diceFor(seed);
    const cases = dice.times(60, (i) => randomPatch(`m${i}`, dice));
    const policies = cases.flatMap(
      ([
        {
          kind,
          metadata: { name },
        },
        expression,
      ]) => mutating(name, { ...matching(guessPlural(kind), { resourceNames: [name] }), mutations: [expression] }),
    );
    await oracle.install(policies);
    const { mutate } = admitterOf(policies, oracle.cluster);
    const spy = await startWebhookSpy(oracle.plane);
    onTestFinished(() => spy.stop());
    const rows = [];
    for (const [object, expression] of cases) {
      const { denial, status } = await oracle.apply(object).catch(asPanic);
      const seen = /spy.pratique.dev" denied the request: (.*)/s.exec(denial)?.[1];
      const mutation = mutate(requestFor(object));
      const [finding] = mutation.findings;
      const server = seen ? parseJson(seen) : refusal(status, denial);
      delete server.metadata?.managedFields;
      rows.push({
        expression,
        server,
        pratique: finding ? refusal(finding.code, finding.message) : (mutation.object ?? object),
      });
    }
    expect(disagreements(rows)).toEqual([]);
    expect(rows.filter(({ server }) => server.kind).length).toBeGreaterThan(10);
  });
});
