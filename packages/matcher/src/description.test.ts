import { expect, test } from "vitest";
import { describeMatch } from "./index.js";

const rule = (group, resources, more) => ({
  apiGroups: [group],
  apiVersions: ["*"],
  resources,
  operations: ["UPDATE"],
  ...more,
});

test.each([
  [{}, "every request"],
  [
    { resourceRules: [rule("apps", ["deployments/scale"]), rule("", ["pods"], { resourceNames: ["a"] })] },
    "UPDATE deployments.apps/scale or UPDATE pods named a",
  ],
  [
    {
      resourceRules: [rule("apps", ["*"])],
      excludeResourceRules: [rule("apps", ["replicasets"]), rule("batch", ["jobs"])],
    },
    "UPDATE *.apps; except UPDATE replicasets.apps",
  ],
  [
    {
      objectSelector: { matchLabels: { tier: "web" } },
      narrowedBy: { namespaceSelector: { matchExpressions: [{ key: "team", operator: "Exists" }] } },
    },
    "every request; labels tier=web; namespace labels team",
  ],
  [
    {
      kindRule: { kind: "Pod", subresources: ["", "exec"], operations: ["CREATE"] },
      filters: { namespaces: ["shop"], namePattern: /^web/, labels: { team: "" } },
    },
    "CREATE Pod, Pod/exec; in shop; named /^web/; labels team",
  ],
])("%j reads %j", (match, text) => {
  expect(describeMatch(match)).toBe(text);
});
