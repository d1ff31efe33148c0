import { expect, test } from "vitest";
import { peakAmountOf } from "./index.js";

const needing = (cpu) => ({ resources: { requests: { cpu } } });
const sidecar = (cpu) => ({ ...needing(cpu), restartPolicy: "Always" });

test.each([
  ["is absent if no container states it", [{}], [{}], undefined],
  ["adds containers and sidecars", [needing("1"), needing("500m"), {}], [sidecar("1")], "2500m"],
  ["takes init containers one at a time", [needing("1")], [needing("3"), needing("2")], "3"],
  ["counts only the sidecars before an init container", [], [sidecar("1"), needing("4"), sidecar("2")], "5"],
])("a Pod's peak %s", (_name, containers, initContainers, want) => {
  expect(peakAmountOf({ containers, initContainers }, "requests", "cpu")?.toString()).toBe(want);
});
