import { expect, test } from "vitest";
import { serverVersion } from "./index.js";

const versionOf = (reply) => serverVersion({ request: async () => reply });

test.for([
  { reply: { minor: "30+", gitVersion: "v1.30.4-eks-a737599" }, want: "1.30" },
  { reply: { gitVersion: "v1.34.3", emulationMinor: "32", minCompatibilityMinor: "31" }, want: "1.32" },
])("$reply.gitVersion behaves as $want", async ({ reply, want }) => {
  expect(await versionOf(reply)).toBe(want);
});

test("a reply with no version is an error", async () => {
  await expect(versionOf("<html>")).rejects.toMatchObject({ reason: "BadReply" });
});
