import { expect, test } from "vitest";
import { container, enforcing, judged, podWith, service } from "../tenants.fixture.js";

const tenant = enforcing({ workloads: { registries: [{ exp: "^web" }] } });

test.each([
  [podWith({ containers: 5 }), "spec.containers: must be a list"],
  [podWith({ initContainers: [container(), null] }), "spec.initContainers[1]: must be an object"],
  [podWith({ containers: [container({}, { image: ["web"] })] }), "spec.containers[0].image: must be a string"],
  [service({ externalIPs: [7] }), "spec.externalIPs[0]: must be a string"],
])("a part of the wrong type is denied by its name: %#", async (given, message) => {
  expect((await judged(tenant, given)).denials).toEqual([`Action failed: ${message}`]);
});

test("findings past the ten thousandth are left out, and audits crowd out no denial", async () => {
  const auditing = enforcing(
    { action: "audit", workloads: { registries: [{ exp: "^web" }] } },
    { workloads: { registries: [{ exact: ["last"] }] } },
  );
  const containers = [...Array(10_050).fill(container()), container({}, { image: "last" })];
  const { audits, denials } = await judged(auditing, podWith({ containers }));
  expect(audits.slice(10_000)).toEqual(["no more than 10000 such findings are listed"]);
  expect(denials).toEqual([expect.stringContaining('spec.containers[10050].image: the image "last" is denied')]);
});
