import { applyDefaults } from "@pratique/schema";
import { describe, expect, test } from "vitest";
import { CREATES, UPDATES } from "./cases.fixture.js";
import { findDecodingProblems, validateObject } from "./index.js";
import * as a from "./manifests.fixture.js";

const judge = async (manifest, old) => validateObject(applyDefaults(manifest), old);
const pathsOf = (problems) =>
  problems.map(({ severity, path }) => (severity === "warning" ? `~${path}` : path)).join(" ");
const door = (metadata) => ({ apiVersion: "example.com/v1", kind: "Door", metadata, spec: { any: "thing" } });

describe("validateObject", () => {
  test.each(CREATES)("on create: %s", async (_, manifest, want) => {
    expect(pathsOf(await judge(manifest))).toBe(want);
  });

  test.each(UPDATES)("on update: %s", async (_, old, manifest, want) => {
    expect(pathsOf(await judge(manifest, old))).toBe(want);
  });

  test.each([
    [
      a.deployment({ template: a.template({}, { app: "api" }) }),
      'must match the selector, but the label "app" does not',
    ],
    [
      a.container({ imagePullPolicy: "always" }),
      'must be Always, IfNotPresent or Never, not "always"; did you mean "Always"?',
    ],
    [
      a.service({ ports: [{ port: 80, targetPort: "8080" }] }),
      'write the number "8080" without quotes, or give a port\'s name',
    ],
    [a.cronJob({ schedule: "0 0 * * 7" }), '"0 0 * * 7" has "7" for the day of the week, which goes from 0 to 6'],
    [a.secret({ type: "kubernetes.io/dockercfg", stringData: { ".dockercfg": "hunter2" } }), "must hold a JSON object"],
    [a.pod({ containers: "app" }), "must be a list"],
  ])("says what to change: %#", async (manifest, message) => {
    expect(await judge(manifest)).toMatchObject([{ message }]);
  });

  test.each([
    [{ name: "front", labels: null, annotations: { a: null } }, ""],
    [{ name: "Front" }, "metadata.name"],
    [undefined, "metadata.name"],
    [{ name: "front", labels: { a: "b c" } }, "metadata.labels"],
    [{ name: "front", labels: { a: 1 } }, "metadata.labels[a]"],
    [{ name: "front", finalizers: ["cleanup"] }, "~metadata.finalizers"],
  ])("checks a custom resource's metadata: %j", async (metadata, want) => {
    expect(pathsOf(await judge(door(metadata)))).toBe(want);
  });

  test("gives no promise once the kind's rules are loaded", async () => {
    await judge(a.budget());
    expect(validateObject(applyDefaults(a.budget()))).toEqual([]);
  });

  test("lists no more than a thousand errors", async () => {
    expect(await judge(a.pod({ containers: Array(20_000).fill({}) }))).toHaveLength(1000);
  });
});

describe("findDecodingProblems", () => {
  test.each([
    ["batch/v1beta1", "CronJob", "Kubernetes does not serve CronJob in batch/v1beta1: use batch/v1"],
    ["v1", "Deployment", "Kubernetes does not serve Deployment in v1: use apps/v1"],
    ["v1", "Servce", 'Kubernetes does not serve Servce in v1; did you mean "Service"?'],
    ["serving.knative.dev/v1", "Service", undefined],
    ["certificates.k8s.io/v1beta1", "ClusterTrustBundle", undefined],
  ])("%s %s", (apiVersion, kind, message) => {
    expect(findDecodingProblems({ apiVersion, kind })[0]?.message).toBe(message);
  });

  test("denies unknown and repeated fields", () => {
    expect(findDecodingProblems(a.deployment({ replica: 2 }), ["metadata.name"])).toEqual([
      { severity: "error", path: "metadata.name", message: "is set more than once: remove all but one" },
      { severity: "error", path: "spec.replica", message: 'unknown field "spec.replica"; did you mean "replicas"?' },
    ]);
  });
});
