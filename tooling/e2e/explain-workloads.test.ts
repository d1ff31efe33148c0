import { expect, onTestFinished, test } from "vitest";
import { pratique, scratchFolder } from "./command.fixture.js";

test("--explain does not say that a Pod passed a policy whose denial is shown only for its workload", async () => {
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1" }] } };
  const folder = scratchFolder({
    "policy.json": {
      apiVersion: "policies.kyverno.io/v1",
      kind: "ValidatingPolicy",
      metadata: { name: "two" },
      spec: {
        matchConstraints: {
          resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"] }],
        },
        validations: [{ expression: "object.spec.containers.size() == 2", message: "add a sidecar" }],
      },
    },
    "web.json": {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web" },
      spec: { selector: { matchLabels: labels }, template },
    },
  });
  onTestFinished(folder.remove);
  const { stdout } = await pratique(["check", "web.json", "--policies", "policy.json", "--explain"], {
    cwd: folder.path,
  });
  expect(stdout.match(/matched, and \w+/g)).toEqual(["matched, and denied", "matched, and denied"]);
  expect(stdout.match(/add a sidecar/g)).toHaveLength(1);
});
