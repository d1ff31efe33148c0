import { expect, test } from "vitest";
import { ingress, judged, namespace, object, tenant } from "./tenants.fixture.js";

const HOST = "shop.example.com";
const route = (kind, spec = {}, metadata = {}) =>
  object("gateway.networking.k8s.io/v1", kind, { spec: { hostnames: [HOST], ...spec } }, metadata);
const http = (path, metadata) => route("HTTPRoute", { rules: [{ matches: [{ path }] }] }, metadata);
const grpc = (method, metadata) => route("GRPCRoute", { rules: [{ matches: [{ method }] }] }, metadata);
const on = (name, ...parentRefs) => route("HTTPRoute", { parentRefs }, { name });
const elsewhere = { namespace: "other" };
const strict = tenant({ ingressOptions: { hostnameCollisionScope: "Tenant" } });
const judge = (given, stored) => judged(strict, given, {}, [namespace("other", "shop"), stored]);

test.each([
  ["a route with no rules and an Ingress for the root", route("HTTPRoute"), ingress(HOST, ["/"], elsewhere), true],
  ["an Ingress and a route of its name", ingress(HOST, ["/a/"]), http({ value: "/a" }), true],
  ["two exact paths", http({ type: "Exact", value: "/a/" }), http({ type: "Exact", value: "/a" }, elsewhere), false],
  ["other paths", http({ value: "/a" }), http({ value: "/b" }, elsewhere), false],
  ["a gRPC method and its path", grpc({ service: "s", method: "m" }), http({ value: "/s/m" }, elsewhere), true],
  ["two gRPC services", grpc({ service: "s" }), grpc({ service: "t" }, elsewhere), false],
  ["two TLSRoutes", route("TLSRoute"), route("TLSRoute", { hostnames: [HOST.toUpperCase()] }, elsewhere), true],
  [
    "two with no hostname",
    route("HTTPRoute", { hostnames: [] }),
    route("HTTPRoute", { hostnames: [] }, elsewhere),
    false,
  ],
  ["a route and itself", route("HTTPRoute"), route("HTTPRoute"), false],
  ["two listeners", on("a", { name: "g", sectionName: "http" }), on("b", { name: "g", sectionName: "https" }), false],
  ["a listener and its Gateway", on("a", { name: "g", sectionName: "http" }), on("b", { name: "g" }), true],
  [
    "two Gateways, from two namespaces",
    on("a", { name: "g" }),
    route("HTTPRoute", { parentRefs: [{ name: "h" }] }, elsewhere),
    true,
  ],
])("whether they collide: %s", async (_, given, stored, collides) => {
  expect((await judge(given, stored)).denials).toEqual(collides ? [expect.stringContaining("collides")] : []);
});

test("a denial names the hostname's field and the route that has it", async () => {
  expect((await judge(http({ value: "/a" }), http({ value: "/a" }, elsewhere))).denials[0]).toContain(
    `spec.hostnames[0]: the host "${HOST}" with the path "/a" collides with the HTTPRoute other/web`,
  );
});
