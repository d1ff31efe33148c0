import { expect, test } from "vitest";
import { loadCluster } from "./sources.js";

test("a Secret that exists has its stringData as data, as the API server stores it", async () => {
  const kind = { group: "", version: "v1", kind: "Secret" };
  const object = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { user: "ada" } };
  const cluster = await loadCluster({ documents: [{ source: "db.yaml:1", object }] });
  const { data, stringData } = cluster.stored(kind, "db", "default");
  expect([data, stringData]).toEqual([{ user: "YWRh" }, undefined]);
});
