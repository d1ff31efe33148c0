/** Their own tests state that these must not build. */
export const UNBUILDABLE = ["hello-pepr-ns-wrong", "hello-pepr-regex-ns-wrong"];

/** Where a test expects Pepr's own name or wording, what Pratique has in its place. */
export const RENAMES = [
  ["}.pepr.dev/", "}.pratique.dev/"],
  ['["pepr.dev/finalizer"]', '["pratique.dev/finalizer"]'],
  // A denial starts with the action's name.
  ["`denied the request: ${", "`: ${"],
  // kubectl words a refusal by its reason, which Pepr leaves out.
  ['"Error from server"', '"denied the request"'],
  ["Binding uses namespace not governed by capability:", "InNamespace names a namespace that its capability lacks"],
  [
    "Ignoring Watch Callback: Object namespace does not match any capability namespace with regex ^wrong.",
    "InNamespaceRegex(/^wrong/) matches none of",
  ],
];

/** The tests that do not pass, by `MODULE: NAME`. Any other failure fails the run. */
export const MISMATCHES = [
  { reason: "runs Pepr's command", tests: /^hello-pepr-custom-rbac:|npx pepr/ },
  {
    reason: "reads Pepr's own objects",
    tests:
      /key: (webhookTimeout|onError|customLabels)$|should only deploy|WebhookConfigurations|additional webhooks|^hello-pepr-store-resources:/,
  },
  { reason: "reads Pepr's own log lines", tests: /^hello-pepr-hooks:|uses default alias|runs once, asap/ },
  { reason: "expects a Reconcile for every update that waits", tests: /^hello-pepr-reconcile-/ },
  { reason: "expects one onReady to be ahead of the others", tests: /in onReady hook$/ },
];
