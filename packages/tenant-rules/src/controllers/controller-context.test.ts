import { createHost, ObjectStore } from "@pratique/core";
import { expect, test } from "vitest";
import { Directory } from "../directory.js";
import { namespace, tenant } from "../tenants.fixture.js";
import { ControllerContext } from "./controller-context.js";

test.each([
  ["a label that no rule selects by", namespace("a", "shop", { team: "web" }), []],
  ["a label that a rule selects by", namespace("a", "shop", { env: "prod" }), ["shop"]],
  ["its Tenant", namespace("a", "lab"), ["lab", "shop"]],
  ["its deletion", namespace("a", "shop", {}, { deletionTimestamp: "2026" }), ["shop"]],
])("which Tenants get work when a namespace changes in %s", (_, object, tenants) => {
  const hold = () =>
    Object.assign(new ObjectStore(), {
      subscribe(listener) {
        this.tell = listener;
      },
    });
  const directory = new Directory({
    tenants: [tenant({ rules: [{ namespaceSelector: { matchLabels: { env: "prod" } } }] })],
  });
  const context = new ControllerContext(createHost(), { informers: { hold } }, { directory });
  const heard = new Set();
  context.onTenantChange((name) => heard.add(name));
  heard.clear();
  context.namespaces.tell({ type: "MODIFIED", object, previous: namespace("a", "shop") });
  expect([...heard]).toEqual(tenants);
});
