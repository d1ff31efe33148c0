import { expect, test } from "vitest";
import { podTemplateOf, ResourceCatalog, WORKLOADS } from "./index.js";

const template = { metadata: { labels: { app: "web" } }, spec: { containers: [] } };

test.each([
  { apiVersion: "v1", kind: "PodTemplate", template },
  { apiVersion: "apps/v1", kind: "Deployment", spec: { template } },
  { apiVersion: "batch/v1", kind: "CronJob", spec: { jobTemplate: { spec: { template } } } },
])("finds the template of a $kind", (object) => {
  expect(podTemplateOf(object)).toBe(template);
});

test("a Pod is its own template", () => {
  const pod = { apiVersion: "v1", kind: "Pod", ...template };
  expect(podTemplateOf(pod)).toBe(pod);
});

test.each([
  { apiVersion: "batch.volcano.sh/v1", kind: "Job", spec: { template } },
  { apiVersion: "apps/v1", kind: "Deployment", spec: null },
  { apiVersion: "apps/v1", kind: "Deployment", spec: { template: [] } },
])("finds none in %j", (object) => {
  expect(podTemplateOf(object)).toBeUndefined();
});

test("each workload is named as the API server names it", () => {
  const catalog = new ResourceCatalog();
  expect(WORKLOADS.map((kind) => catalog.resourceOf(kind)?.resource)).toEqual(WORKLOADS.map((kind) => kind.resource));
});
