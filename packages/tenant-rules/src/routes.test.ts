import { expect, test } from "vitest";
import { pathsHeldBy } from "./ledger/host-ledger.js";
import { routesOf } from "./routes.js";
import { judged, object, tenant } from "./tenants.fixture.js";

const route = (path, pathType, host = "a.example") => ({ rules: [{ host, http: { paths: [{ path, pathType }] } }] });
const ingress = (spec, name) => object("networking.k8s.io/v1", "Ingress", { spec }, { name });
const fallback = { defaultBackend: { service: { name: "web" } }, rules: [{ host: "a.example" }] };

test.each([
  ["a trailing slash", route("/api", "Prefix"), route("/api/", "Prefix"), true],
  ["several of them", route("/api", "Prefix"), route("/api//", "ImplementationSpecific"), true],
  ["an exact path and its prefix", route("/api", "Prefix"), route("/api/", "Exact"), true],
  ["the same, the other way", route("/api/", "Prefix"), route("/api", "Exact"), true],
  ["an empty path", route("/", "Prefix"), route("", "ImplementationSpecific"), true],
  ["no path", route("/", "Exact"), route(undefined, "ImplementationSpecific"), true],
  ["a default backend", route("/", "Prefix"), fallback, true],
  ["the host's case", route("/", "Prefix"), route("/", "Prefix", "A.Example"), true],
  ["the host's trailing dot", route("/", "Prefix"), route("/", "Prefix", "a.example."), true],
  ["two exact paths", route("/api", "Exact"), route("/api/", "Exact"), false],
  ["the path's case", route("/api", "Prefix"), route("/API", "Prefix"), false],
  ["a longer path", route("/api", "Prefix"), route("/api/v2", "Prefix"), false],
  ["a host that serves nothing", route("/", "Prefix"), { rules: fallback.rules }, false],
])("routes that differ by %s", async (_, one, other, collides) => {
  const scoped = tenant({ ingressOptions: { hostnameCollisionScope: "Tenant" } });
  for (const [first, second] of [
    [one, other],
    [other, one],
  ]) {
    const { denials } = await judged(scoped, ingress(second, "second"), {}, [ingress(first, "first")]);
    expect(denials).toEqual(collides ? [expect.stringContaining("collides with the Ingress shop/first")] : []);
  }
});

test.each([
  ["/api", "/api/"],
  ["/api/", "/api"],
  ["/api//", "/api"],
  ["", "/"],
])("a ledger that holds the path %j as it was written stands in the way of %j", (stored, wanted) => {
  const [{ spellings }] = routesOf(ingress(route(wanted, "Prefix")));
  for (const claim of [
    { paths: [stored], attempts: [] },
    { paths: [], attempts: [{ paths: [stored] }] },
  ]) {
    expect(spellings.some((path) => pathsHeldBy(claim).has(path))).toBe(true);
  }
});
