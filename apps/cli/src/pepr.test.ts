import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import * as pepr from "./pepr.js";

const { a, Capability, fetch, PeprModule, PeprUtils } = pepr;

test("has every name that a Pepr file imports", () => {
  expect(Object.keys(pepr).sort().join(" ")).toBe(
    "Capability K8s Log PeprModule PeprMutateRequest PeprUtils PeprValidateRequest R RegisterKind a fetch fetchStatus kind metricsCollector sdk",
  );
});

test("fetch gives JSON parsed, other replies as text, and a network error as a value", async () => {
  const server = createServer(({ url }, reply) => {
    reply
      .writeHead(url === "/json" ? 200 : 404, { "content-type": `application${url}`, connection: "close" })
      .end("[1]");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  expect(await fetch(`${url}/json`)).toMatchObject({ ok: true, status: 200, data: [1] });
  expect(await fetch(`${url}/yaml`)).toMatchObject({ ok: false, status: 404, data: "[1]" });
  await once(server.close(), "close");
  expect(await fetch(url)).toMatchObject({ ok: false, status: 400, e: expect.any(Error) });
});

test("a Secret's text is decoded and encoded again, and its binary values are left", () => {
  const secret = { data: { text: btoa("word"), binary: "AP8=" } };
  const left = PeprUtils.convertFromBase64Map(secret);
  expect([left, secret.data]).toEqual([["binary"], { text: "word", binary: "AP8=" }]);
  PeprUtils.convertToBase64Map(secret, left);
  expect(secret.data).toEqual({ text: btoa("word"), binary: "AP8=" });
});

test.each([
  { config: { admission: { alwaysIgnore: { namespaces: ["a"] } } }, want: ["a"] },
  { config: { watch: { alwaysIgnore: { namespaces: ["w"] } } }, want: undefined },
  {
    config: { alwaysIgnore: { namespaces: ["all"] }, admission: { alwaysIgnore: { namespaces: ["a"] } } },
    want: ["all"],
  },
])("under $config, admission ignores $want", ({ config, want }) => {
  const capability = new Capability({ name: "caps" });
  capability
    .When(a.Pod)
    .IsCreated()
    .Mutate(() => undefined);
  const [{ mutators }] = new PeprModule({ pepr: { uuid: "id", ...config } }, [capability]).toPlugins();
  expect(mutators[0].match.filters.excludedNamespaces).toEqual(want);
});

test.each([
  { config: undefined, fault: "pepr: is required" },
  { config: {}, fault: "pepr.uuid: is required" },
  { config: { uuid: "id", onError: "allow" }, fault: "pepr.onError: must be one of reject, audit, ignore" },
  { config: { uuid: "id", alwaysIgnore: { namespaces: "a" } }, fault: "pepr.alwaysIgnore.namespaces: must be a list" },
  { config: { uuid: "id" }, fault: "capabilities: must be a list of one or more capabilities" },
])("a module is refused: $fault", ({ config, fault }) => {
  expect(() => new PeprModule({ pepr: config }, [undefined])).toThrow(fault);
});
