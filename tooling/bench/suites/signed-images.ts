import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { allContainersOf, type k8s } from "@pratique/core";
import { ensureTools } from "../../control-plane/index.js";
import { Cosign } from "../../e2e/signed-images/cosign.fixture.js";
import { signedImagesPolicy } from "../../e2e/signed-images/policy.fixture.js";
import { TestRegistry } from "../../e2e/signed-images/registry.fixture.js";
import { checkAllowed } from "../action-checks.js";
import { compare, type Side } from "../compare.js";
import { saveList } from "../files.js";
import { floorSide } from "../floor-side.js";
import { ask } from "../load.js";
import { startPratique } from "../servers.js";
import type { Bench, Outcome, Suite } from "../suite.js";

async function measure(bench: Bench): Promise<Outcome> {
  ok(ensureTools(), "cosign and crane must be on PATH");
  const [registry, cosign] = [await TestRegistry.start(), new Cosign()];
  bench.defer(() => (cosign.stop(), registry.stop()));
  const key = await cosign.generateKey("ci");

  const parsed = JSON.parse(bench.review) as { request: { object: k8s.Pod } };
  const containers = allContainersOf(parsed.request.object.spec);
  for (const [i, container] of containers.entries()) {
    container.image = `${registry.host}/app-${i}:1@${await registry.push(`app-${i}:1`)}`;
    await cosign.sign(container.image, "ci", "bundle");
  }
  const review = JSON.stringify(parsed);
  const policies = saveList(bench, "signed-images.json", [signedImagesPolicy(registry.host, key)]);
  const server = await startPratique(bench, "signed-images", ["--policies", policies]);

  const unsigned = review.replace(/sha256:[a-f\d]{64}/g, await registry.push("app-0:2"));
  equal((await ask({ server, phase: "validate", review: unsigned })).allowed, false);
  checkAllowed(await ask({ server, phase: "validate", review }));
  registry.requests = [];

  const floor = await floorSide({ ...bench, review });
  const validate: Side = { server, review, name: "Validate", phase: "validate", check: checkAllowed };
  const mutate: Side = { ...validate, name: "Mutate", phase: "mutate" };
  const measured = await compare(bench, [floor, validate, mutate]);
  deepStrictEqual(registry.requests, [], "a verified digest was looked up again");
  return {
    tables: [
      measured.table(`A Pod whose ${containers.length} digests were verified before, with no call to the registry`),
    ],
    figures: { signedValidate: measured.cpuRatios(validate, floor), signedMutate: measured.cpuRatios(mutate, floor) },
  };
}

export default {
  description: "an ImageValidatingPolicy, for a Pod whose digests were verified before",
  run: measure,
} satisfies Suite;
