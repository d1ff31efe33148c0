import { expect, test } from "vitest";
import { tenantRules } from "./index.js";
import { enforcing } from "./tenants.fixture.js";

const kindsFor = (...tenants) => tenantRules({ tenants }).backgroundKinds.map(({ group, kind }) => `${group}/${kind}`);

test("a background scan reads the kinds that Tenants have rules for, and so no Secret unless one asks", () => {
  const always = kindsFor();
  expect(always).toEqual([
    "pratique.dev/Tenant",
    "/Namespace",
    "/Pod",
    "/Service",
    "/PersistentVolumeClaim",
    "networking.k8s.io/Ingress",
  ]);
  const labels = { team: { default: "shop" } };
  const metadata = [
    { kinds: ["ConfigMap"], labels },
    { apiGroups: ["apps/v1"], kinds: ["*Set"], labels },
  ];
  const ingress = { types: ["HTTPRoute"], hostnames: [{ exact: ["shop.example.com"] }] };
  expect(kindsFor(enforcing({ action: "allow", metadata, ingress })).slice(always.length)).toEqual([
    "gateway.networking.k8s.io/HTTPRoute",
    "/ConfigMap",
    "apps/*",
  ]);
});
