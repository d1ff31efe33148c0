import { lintCustomResourceDefinition } from "@pratique/schema";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, hasPrograms, serverIsBefore, serverMinor } from "../control-plane/index.js";
import { pratiqueJson } from "./command.fixture.js";
import { collectionOf, install, judges, objectionsTo, resourceOf, withBounds } from "./crds.fixture.js";
import { DEFINITION_EDITS, FORMAT_SAMPLES, METADATA_SAMPLES } from "./crd-samples.fixture.js";
import { crdOf, dice, objectOf, randomSchema, randomValue, spoil } from "./schemas.fixture.js";

const SEED = 1;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const lint = (crd) => lintCustomResourceDefinition(crd, { kubernetesVersion: `1.${serverMinor()}` });
const errorsIn = (crd) => lint(crd).problems.filter(({ severity }) => severity === "error");

/** Each problem's path, its sort, and by how much it is over budget. Of equally expensive rules, the server blames any. */
function gist(problems) {
  const lines = problems.map(({ path, message }, i) =>
    message.includes("contributed to")
      ? `blamed ${problems.slice(0, i).filter((other) => other.message.includes("contributed to")).length}`
      : `${path}: ${message.split(":")[0]} ${/factor of .*?x /.exec(message) ?? ""}`,
  );
  return [...new Set(lines)].sort();
}

describe.skipIf(!hasPrograms())("CRDs, against a real API server", () => {
  let plane;
  beforeAll(async () => void (plane = await ControlPlane.start()));
  afterAll(() => plane?.stop());

  // An older server lacks the cost model and the wording of 1.34, and before 1.30 `optionalOldSelf` and ratcheting too.
  const testExactly = test.skipIf(serverIsBefore("1.34"));

  /** Says whether the CRD is accepted. */
  async function expectSameVerdict(crd) {
    const objections = await objectionsTo(plane, crd).catch((error) => {
      if (error.code !== "ECONNRESET") throw error;
    });
    // The server panics on a rule in the items of what is no list.
    if (!objections) {
      expect.soft(errorsIn(crd), JSON.stringify(crd.spec)).not.toEqual([]);
      return false;
    }
    expect.soft(gist(errorsIn(crd)), JSON.stringify(crd.spec)).toEqual(gist(objections));
    return objections.length === 0;
  }

  testExactly("random schemas, sound and spoilt, get the server's verdict", async () => {
    const roll = dice(SEED);
    let accepted = 0;
    for (let i = 0; i < 300; i++) {
      const schema = objectOf({ spec: randomSchema(roll, { sizes: [1, 4, 20], bounded: 0.9 }, 2) });
      if (i % 4 !== 0) spoil(roll, schema);
      if (await expectSameVerdict(crdOf("things", schema, roll.some(0.2, { subresources: [{ status: {} }] }))))
        accepted++;
    }
    expect(accepted).toBeGreaterThan(50);
    expect(accepted).toBeLessThan(220);
  });

  // Selectable fields are on by default from 1.31.
  const edits = Object.entries(DEFINITION_EDITS).filter(
    ([name]) => !/selectable/.test(name) || !serverIsBefore("1.31"),
  );

  test.each(edits)("a CRD with %s gets the server's verdict", async (_, edit) => {
    const spec = objectOf({
      size: { type: "integer" },
      tags: { type: "object", additionalProperties: { type: "string" } },
    });
    const crd = crdOf("things", objectOf({ spec }));
    edit(crd.spec, crd.spec.versions[0], crd.metadata);
    await expectSameVerdict(crd);
  });

  testExactly("the server accepts the suggested bounds, and none of them plus one", async () => {
    const roll = dice(SEED + 1);
    const options = { sizes: [8, 100, 3000, 100_000], bounded: 0.6 };
    let cured = 0;
    for (let i = 0; i < 90; i++) {
      const spec = randomSchema(roll, options);
      // Many copies go over the total while each one fits.
      const crd = crdOf(
        "things",
        objectOf(Object.fromEntries(times(i % 5 === 0 ? 12 : 1, (n) => [`p${n}`, JSON.parse(JSON.stringify(spec))]))),
      );
      if (await expectSameVerdict(crd)) continue;
      const [{ bounds, expressions, hopeless } = { hopeless: true }] = lint(crd).costs;
      if (
        hopeless ||
        expressions.some((one) => one.hopeless) ||
        errorsIn(crd).some(({ message }) => !message.includes("cost"))
      )
        continue;
      expect.soft(await objectionsTo(plane, withBounds(crd, bounds)), JSON.stringify(crd.spec)).toEqual([]);
      for (const bound of bounds.slice(0, 2)) {
        expect
          .soft(
            await expectSameVerdict(withBounds(crd, [...bounds, { ...bound, value: bound.value + 1 }])),
            JSON.stringify([crd.spec, bound]),
          )
          .toBe(false);
      }
      cured++;
    }
    expect(cured).toBeGreaterThan(15);
  });

  test("the bounds that `lint --costs` prints get a refused CRD accepted", async () => {
    const hosts = { type: "array", items: { type: "string" }, default: ["a.example.com"] };
    const rule = "self.all(route, route.hosts.all(host, host.matches('^[a-z.]+$')))";
    const routes = { type: "array", items: objectOf({ hosts }), "x-kubernetes-validations": [{ rule }] };
    const crd = crdOf("routers", objectOf({ spec: objectOf({ routes }) }));
    expect((await plane.kubectl(["apply", "-f", "-"], JSON.stringify(crd))).stderr).toContain("more than 100x");

    const { status, results } = await pratiqueJson(["lint", "--costs", "-"], { input: JSON.stringify(crd) });
    const { bounds } = results[0].costs[0];
    expect(status).toBe(1);
    expect(bounds.map(({ field }) => field).sort()).toEqual([
      "spec.routes",
      "spec.routes[*].hosts",
      "spec.routes[*].hosts[*]",
    ]);
    expect(await plane.kubectl(["apply", "-f", "-"], JSON.stringify(withBounds(crd, bounds)))).toMatchObject({
      status: 0,
    });
  });

  testExactly("random resources are created and updated as on the server", async () => {
    const roll = dice(SEED + 2);
    const parts = times(70, () => randomSchema(roll, { sizes: [1, 2, 3, 10], bounded: 1 }))
      .filter((part) => errorsIn(crdOf("parts", objectOf({ part }))).length === 0)
      .map((schema, i) => ({ field: `p${i}`, schema }));
    const open = crdOf("parts", { type: "object", "x-kubernetes-preserve-unknown-fields": true });
    const strict = crdOf("parts", objectOf(Object.fromEntries(parts.map(({ field, schema }) => [field, schema]))));

    // Stored under a schema that allows anything, so that updates meet values which are invalid already.
    await install(plane, open, {}, ({ status }) => status === 201);
    const stored = [];
    for (const [i, { field, schema }] of [...parts, ...parts].entries()) {
      const object = resourceOf(open, `part-${i}`, { [field]: randomValue(roll, schema) });
      stored.push({ field, schema, old: (await plane.request("POST", collectionOf(open), object)).body });
    }
    await install(plane, strict, { stray: 1 }, ({ warnings }) => warnings.length > 0);

    const judge = await judges(plane, strict);
    const tally = { allowed: 0, denied: 0, forgiven: 0 };
    for (const { field, schema, old } of stored) {
      const created = resourceOf(strict, "new", { [field]: randomValue(roll, schema) });
      const updated = { ...old, [field]: randomValue(roll, schema, old[field]) };
      for (const write of [[created], [updated, old]]) {
        const { server, offline } = await judge(...write);
        // The server panics if it joins two sets that hold a list, which only a forgiven value can.
        if (server.denials.some((text) => text.includes("unhashable"))) continue;
        expect.soft(offline, JSON.stringify([schema, ...write.map((object) => object[field])])).toEqual(server);
        tally[server.stored ? "allowed" : "denied"]++;
        if (server.warnings.some((text) => !text.startsWith("unknown field"))) tally.forgiven++;
      }
    }
    expect(Math.min(...Object.values(tally))).toBeGreaterThan(10);
  });

  testExactly("formats, metadata and subresources are judged as on the server", async () => {
    const counts = objectOf({ replicas: { type: "integer", maximum: 9 }, phase: { type: "string", default: "New" } });
    const formats = Object.keys(FORMAT_SAMPLES).map((format) => [
      format,
      { type: "array", items: { type: "string", format } },
    ]);
    const embedded = {
      type: "object",
      "x-kubernetes-embedded-resource": true,
      "x-kubernetes-preserve-unknown-fields": true,
    };
    const rules = [
      { rule: "self.metadata.name.startsWith('s')" },
      { rule: "self.status.phase == oldSelf.status.phase || self.status.phase != 'New'" },
    ];
    const crd = crdOf(
      "samples",
      objectOf(
        { spec: counts, status: { ...counts, default: {} }, embedded, ...Object.fromEntries(formats) },
        { "x-kubernetes-validations": rules },
      ),
      {
        subresources: {
          status: {},
          scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" },
        },
        deprecated: true,
      },
    );
    await install(plane, crd, { metadata: { name: "s" } }, ({ status }) => status === 201);
    const judge = await judges(plane, crd);
    const expectSame = async (...write) => {
      const { server, offline } = await judge(...write);
      expect.soft(offline, JSON.stringify(write[0]).slice(0, 300)).toEqual(server);
    };

    for (const [format, texts] of Object.entries(FORMAT_SAMPLES))
      await expectSame(resourceOf(crd, "s", { [format]: texts }));
    for (const metadata of METADATA_SAMPLES) {
      await expectSame(resourceOf(crd, "s", { metadata }));
      await expectSame(resourceOf(crd, "s", { embedded: { apiVersion: "v1", kind: "Pod", metadata } }));
    }
    for (const inner of [{}, { apiVersion: "a/b/c", kind: "1" }, { apiVersion: "", kind: "" }]) {
      await expectSame(resourceOf(crd, "s", { embedded: inner }));
    }

    const { body: old } = await plane.request(
      "POST",
      collectionOf(crd),
      resourceOf(crd, "s-old", { spec: { replicas: 1 } }),
    );
    for (const change of [{ replicas: 2 }, { replicas: -1 }, { replicas: 10, stray: 1 }, { phase: "Done" }, null]) {
      const body = { spec: change, status: change };
      await expectSame(resourceOf(crd, "s", body));
      for (const subresource of [undefined, "status"]) await expectSame({ ...old, ...body }, old, subresource);
    }
  });
});
