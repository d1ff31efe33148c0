import { equal } from "node:assert/strict";
import { tenantRules } from "@pratique/tenant-rules";
import { ControlPlane, ensurePrograms, eventually } from "../control-plane/index.js";
import type { Bench } from "./suite.js";

export const NAMESPACES = "/api/v1/namespaces";
export const TENANTS = "/apis/pratique.dev/v1alpha1/tenants";

/** A real API server that serves Tenants. */
export async function startPlane(bench: Bench): Promise<ControlPlane> {
  ensurePrograms();
  const plane = await ControlPlane.start();
  bench.defer(() => plane.stop());
  await create(plane, NAMESPACES, { metadata: { name: "pratique-system" } });
  for (const { definition } of tenantRules().needs ?? [])
    if (definition) await create(plane, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
  await eventually("the Tenant CRD", async () => (await plane.request("GET", TENANTS)).status === 200);
  return plane;
}

export async function create(plane: ControlPlane, path: string, object: object): Promise<void> {
  const { status, body } = await plane.request("POST", path, object);
  equal(status, 201, JSON.stringify(body));
}

export async function inParallel(count: number, atOnce: number, step: (i: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < count) await step(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
}

/** Its first namespace has its name. */
export async function addTenant(plane: ControlPlane, name: string, spec: object, namespaces: number): Promise<void> {
  await create(plane, TENANTS, { apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name }, spec });
  await inParallel(namespaces, 20, (i) =>
    create(plane, NAMESPACES, {
      metadata: { name: i === 0 ? name : `${name}-${i}`, labels: { "pratique.dev/tenant": name } },
    }),
  );
}
