import { issueAuthority, splitBundle } from "@pratique/tls";
import { expect, test } from "vitest";
import { demandsOf } from "./announcement.js";
import { parseTarget } from "./target.js";
import { webhooksFor } from "./webhooks.js";

const authority = await issueAuthority();
const credentials = { current: { token: "abc", authority } };
const settings = { target: parseTarget("hook", "shop") };

function replica(kind, more = {}) {
  const mutators = [{ match: { kindRule: { group: "", version: "v1", kind, operations: ["CREATE"] } } }];
  return { ...demandsOf([{ mutators }], []), excludedNamespaces: ["kube-system", "shop"], isReady: true, ...more };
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
