import { issueAuthority, splitBundle } from "@pratique/tls";
import { describe, expect, test } from "vitest";
import { webhookNeedsOf } from "./replica-status.js";
import { parseTarget } from "./target.js";
import { webhooksFor } from "./webhooks.js";

const authority = await issueAuthority();
const credentials = { current: { token: "abc", authority } };
const settings = { id: "hook", target: parseTarget("hook", "shop") };

function replica(kind, more = {}) {
  const mutators = [{ match: { kindRule: { group: "", version: "v1", kind, operations: ["CREATE"] } } }];
  return {
    ...webhookNeedsOf([{ mutators }], [], "off"),
    excludedNamespaces: ["kube-system", "shop"],
    isReady: true,
    ...more,
  };
}

test("a webhook fails closed by default, and a phase without policies has none", () => {
  expect(webhooksFor("mutate", [replica("Pod")], credentials, settings)).toMatchObject([
    { name: "mutate.pratique.dev", failurePolicy: "Fail", timeoutSeconds: 10, reinvocationPolicy: "Never" },
  ]);
  expect(webhooksFor("validate", [replica("Pod")], credentials, settings)).toEqual([]);
});

test("replicas that differ get every kind, namespace and CA that any of them needs, whoever leads", async () => {
  const { cert } = await issueAuthority();
  const replicas = [
    replica("Secret", { ca: cert }),
    replica("Pod", { excludedNamespaces: ["kube-system", "lab", "shop"] }),
  ];
  const [webhook, ...others] = webhooksFor("mutate", replicas, credentials, settings);
  expect(others).toEqual([]);
  expect(webhook.rules).toMatchObject([{ resources: ["pods", "secrets"] }]);
  expect(webhook.namespaceSelector.matchExpressions).toMatchObject([{ values: ["kube-system", "shop"] }]);
  expect(splitBundle(atob(webhook.clientConfig.caBundle)).sort()).toEqual([cert, authority.cert].sort());
  expect(webhooksFor("mutate", replicas.toReversed(), credentials, settings)).toEqual([webhook]);
});

test("until some replica is ready, the rules only grow", () => {
  const after = (registered, isReady) =>
    webhooksFor("mutate", [replica("Pod", { isReady })], credentials, settings, registered);
  const starting = after(webhooksFor("mutate", [replica("Secret")], credentials, settings), false);
  expect(starting.flatMap(({ rules }) => rules.flatMap(({ resources }) => resources)).sort()).toEqual([
    "pods",
    "secrets",
  ]);
  expect(after(starting, false)).toEqual(starting);
  expect(after(starting, true)).toMatchObject([{ rules: [{ resources: ["pods"] }] }]);
});

describe("a policy for one version beside one for all", () => {
  const match = (version) => ({ kindRule: { group: "x.io", version, kind: "Gear", operations: ["CREATE"] } });
  const gears = { group: "x.io", version: "v1", kind: "Gear", resource: "gears", namespaced: true, subresources: [] };
  const current = replica(
    "Pod",
    webhookNeedsOf([{ validators: [{ match: match("v1") }, { match: match() }] }], [gears]),
  );
  const older = { ...current, byVersion: undefined };
  const unready = { ...current, isReady: false };
  const register = (replicas, registered) => webhooksFor("validate", replicas, credentials, settings, registered);
  const callsOf = (webhooks) =>
    webhooks.map(({ clientConfig, matchPolicy }) => `${clientConfig.service.path} ${matchPolicy}`);
  const split = ["/validate/abc/v1 Equivalent", "/validate/abc/as-sent Exact"];

  test("gets a webhook of its own, which stays while no replica is ready", () => {
    expect(callsOf(register([current]))).toEqual(split);
    const kept = register([replica("Pod", { isReady: false })], register([current]));
    expect(callsOf(kept)).toEqual(split);
    expect(register([replica("Pod", { isReady: false })], kept)).toEqual(kept);
  });

  test("gets none while a replica may be there that would refuse its path", () => {
    expect(callsOf(register([current, older]))).toEqual(["/validate/abc Equivalent"]);
    expect(callsOf(register([unready], register([older])))).toEqual(["/validate/abc Equivalent"]);
  });
});

test("a wildcard's webhook for custom resources called namespaces widens nothing while no replica is ready", () => {
  const resourceRules = [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["CREATE"] }];
  const match = { resourceRules, namespaceSelector: { matchLabels: { env: "prod" } } };
  const current = replica("Pod", webhookNeedsOf([{ validators: [{ match }] }], [], "off"));
  const selectorsOf = (webhooks) => webhooks.map(({ rules, namespaceSelector }) => [rules, namespaceSelector]);
  const registered = webhooksFor("validate", [current], credentials, settings);
  expect(registered.at(-1)).toMatchObject({ rules: [{ resources: ["namespaces"] }] });
  expect(registered.at(-1).namespaceSelector).toEqual({});
  const kept = webhooksFor("validate", [{ ...current, isReady: false }], credentials, settings, registered);
  expect(selectorsOf(kept)).toEqual(selectorsOf(registered));
});

test("a status is sent only if it changes labels, whichever replicas there are", () => {
  const kindRule = { group: "", kind: "Pod", operations: ["UPDATE"], relabeling: true };
  const current = replica("Pod", webhookNeedsOf([{ validators: [{ match: { kindRule } }] }], [], "off"));
  const conditionsOnStatus = (replicas, registered) =>
    webhooksFor("validate", replicas, credentials, settings, registered)
      .filter(({ rules }) => rules.some(({ resources }) => resources.includes("pods/status")))
      .map(({ matchConditions = [] }) => matchConditions.map(({ name }) => name));
  const registered = webhooksFor("validate", [current], credentials, settings);
  const unready = { ...current, isReady: false };
  expect(conditionsOnStatus([current, replica("Secret")])).toEqual([["someone-changes-labels"]]);
  expect(conditionsOnStatus([unready], registered)).toEqual([["someone-changes-labels"]]);
  expect(conditionsOnStatus([{ ...unready, byVersion: undefined }], registered)).toEqual([]);
});

test.each([
  ["hook", "hook.shop.svc", { service: { namespace: "shop", name: "hook", port: 443, path: "/p" } }],
  ["hook:8443", "hook.shop.svc", { service: { namespace: "shop", name: "hook", port: 8443, path: "/p" } }],
  ["https://Example.com:8443/", "example.com", { url: "https://example.com:8443/p" }],
  ["https://[::1]", "::1", { url: "https://[::1]/p" }],
])("the target %s", (text, serverName, clientConfig) => {
  const target = parseTarget(text, "shop");
  expect([target.serverName, target.at("/p")]).toEqual([serverName, clientConfig]);
});

test.each(["", "hook:0", "hook.shop.svc", "http://example.com", "https://example.com/hook", "https://a@example.com"])(
  "the target %j is refused",
  (text) => expect(() => parseTarget(text, "shop")).toThrow(`cannot register "${text}": give a Service`),
);
