import { expect, test } from "vitest";
import { judged, namespace, root, stranger, tenant } from "../tenants.fixture.js";

const limited = [tenant({ namespaceOptions: { quota: 2 } }), tenant({}, "lab")];
const terminating = namespace("old", "shop", {}, { deletionTimestamp: "2026-01-01T00:00:00Z" });
const judge = (given, overrides) => judged(limited, given, overrides, [terminating, namespace("lab", "lab")]);

test("a Tenant gets namespaces up to its limit, and a terminating one counts", async () => {
  expect((await judged(limited, namespace("new", "shop"))).allowed).toBe(true);
  expect((await judge(namespace("new", "shop"))).denials).toEqual([
    "another namespace would exceed the namespace quota, and is denied by Tenant shop (spec.namespaceOptions.quota); 2 of 2 namespaces are taken; delete one, or ask an administrator to raise the limit",
  ]);
});

test("it holds when an administrator moves a namespace in, and not for an edit or a name that exists", async () => {
  const moved = await judge(namespace("lab", "shop"), { oldObject: namespace("lab", "lab"), userInfo: root });
  expect(moved.findings.map(({ id }) => id)).toEqual(["tenant-namespaces/quota"]);
  expect((await judge(namespace("shop", "shop", { a: "b" }), { oldObject: namespace("shop", "shop") })).allowed).toBe(
    true,
  );
  for (const name of ["shop", "lab"]) expect((await judge(namespace(name, "shop"))).allowed).toBe(true);
});

test("a stranger is not told the count", async () => {
  const { findings } = await judge(namespace("new", "shop"), { userInfo: stranger });
  expect(findings.map(({ id }) => id)).toEqual(["tenant-namespaces/membership"]);
});
