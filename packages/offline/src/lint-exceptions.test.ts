import { expect, test } from "vitest";
import { lintExceptions } from "./lint-exceptions.js";

const pod = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "agent", namespace: "shop" },
  spec: { hostNetwork: true, containers: [{ name: "agent", image: "agent:1" }] },
};
const shop = (stage) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { stage } } });

test.each([
  {
    name: "by the name of a Namespace that is not given",
    selects: { "kubernetes.io/metadata.name": "shop" },
    want: [],
  },
  { name: "by a label that the Namespace has", selects: { stage: "old" }, more: [shop("old")], want: [] },
  {
    name: "by a label that the Namespace lacks",
    selects: { stage: "old" },
    more: [shop("new")],
    want: [expect.stringMatching(/^is no longer needed: .* its policies$/)],
  },
  {
    name: "by a label of a Namespace that is not given",
    selects: { stage: "old" },
    want: [expect.stringMatching(/^is no longer needed: .*--cluster lacks the Namespace shop,/)],
  },
])("an exception that selects a violating Pod $name", async ({ selects, more = [], want }) => {
  const exception = {
    apiVersion: "pratique.dev/v1alpha1",
    kind: "PolicyException",
    metadata: { name: "agent" },
    spec: {
      policies: ["pod-security-baseline/*"],
      match: { namespaceSelector: { matchLabels: selects } },
      reason: "Old",
    },
  };
  const found = await lintExceptions([{ source: "exception", object: exception }], {
    policies: [],
    presets: ["pod-security-baseline"],
    documents: [pod, ...more].map((object) => ({ source: "cluster", object })),
  });
  expect((found.get("exception") ?? []).map(({ message }) => message)).toEqual(want);
});
