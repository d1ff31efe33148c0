import { createHost, KubeError } from "@pratique/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { Directory } from "../directory.js";
import { NamespaceGuard } from "./namespace-guard.js";

const REFUSED = new KubeError("metadata.name: this name is reserved, so no Tenant can have it", {
  code: 403,
  reason: "Forbidden",
});
const PASSED = new KubeError("it exists", { code: 409, reason: "AlreadyExists" });

test.each([
  ["disables it", PASSED, expect.stringContaining("does not apply the guard")],
  ["leaves it in force", REFUSED, "in force"],
])("an edit of the guard that %s is judged once the API server has read it", async (_, later, want) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let [generation, answer] = [1, REFUSED];
  const client = { resourceOf: async () => ({}), create: () => Promise.reject(answer), delete: async () => false };
  const stored = async () => ({ metadata: { uid: "guard", generation } });
  const host = createHost();
  const guard = new NamespaceGuard(
    { client, host, webhooks: { excludedNamespaces: [] }, settings: { directory: new Directory({}) } },
    { stored, keep: stored },
  );
  async function outcome() {
    const ensuring = guard.ensure(async () => undefined, host.signal).then(() => "in force", String);
    await vi.advanceTimersByTimeAsync(10_000);
    return ensuring;
  }
  expect(await outcome()).toBe("in force");

  generation++;
  setTimeout(() => (answer = later), 1500);
  expect(await outcome()).toEqual(want);
});
