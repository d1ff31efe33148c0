import { readFileSync } from "node:fs";
import { builtInKinds, ResourceCatalog, WORKLOADS } from "@pratique/core";
import { applyDefaults, findBuiltInFieldProblems } from "@pratique/schema";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, hasPrograms, serverIsBefore } from "../control-plane/index.js";
import { generate } from "../generate/generate.js";
import { startWebhookSpy, WITHOUT_MUTATING_PLUGINS } from "../generate/webhook-spy.js";
import { randomManifests } from "./manifests.fixture.js";

const KINDS = [
  ...WORKLOADS.map(({ kind }) => kind),
  ...["Service", "Endpoints", "EndpointSlice", "Ingress", "IngressClass", "NetworkPolicy"],
  ...["PersistentVolumeClaim", "PersistentVolume", "StorageClass"],
  ...["Secret", "ConfigMap", "Namespace", "ServiceAccount", "LimitRange", "ResourceQuota", "PriorityClass"],
  ...["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "PodDisruptionBudget", "Lease"],
  "HorizontalPodAutoscaler",
  "CSIDriver",
];

const pod = (spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "web", namespace: "default" }, spec });
const digest = `sha256:${"ab".repeat(32)}`;

// These hold our tables against the server that they are written from. An older one lacks some of their fields.
describe.skipIf(!hasPrograms() || serverIsBefore("1.34"))("built-in kinds, against a real API server", () => {
  let plane;
  let spy;
  beforeAll(async () => {
    plane = await ControlPlane.start(WITHOUT_MUTATING_PLUGINS);
    spy = await startWebhookSpy(plane);
  });
  afterAll(async () => {
    await spy?.stop();
    await plane?.stop();
  });

  async function expectSameAsServer(manifest) {
    const defaulted = applyDefaults(manifest);
    expect(defaulted).toStrictEqual(await spy.see(manifest));
    expect(applyDefaults(defaulted)).toStrictEqual(defaulted);
  }

  test("the generated files are what the server gives; if not, `npm run generate`", async () => {
    const files = await generate(plane, spy);
    expect(files).not.toHaveLength(0);
    for (const { url, text } of files) expect(readFileSync(url, "utf8")).toBe(text);
  });

  test.each(KINDS)("a %s reaches a webhook as applyDefaults says", async (name) => {
    const resource = new ResourceCatalog().resourceOf(builtInKinds[name]);
    for (const manifest of randomManifests(resource, name === "Pod" || name === "Service" ? 80 : 20, 2)) {
      expect(findBuiltInFieldProblems(manifest)).toEqual([]);
      await expectSameAsServer(manifest);
    }
  });

  test("the pull policy follows the image's reference", async () => {
    const images = [
      ...[
        "a",
        "a:latest",
        "a:Latest",
        "a:",
        "A",
        "Host/a",
        "host.com/A",
        "localhost:5000",
        "localhost:5000/a",
        "a_b/c",
      ],
      ...[`a@${digest}`, `a:latest@${digest}`, `a:1@${digest}`, "a:latest@sha256:ab", "ab".repeat(32), "[::1]:80/a"],
      ...["a--b__c", "a___b", "a..b", " a", "a/", "a".repeat(247), "a".repeat(248), `host.com/${"a".repeat(255)}`],
      ...[`host.com/${"a".repeat(256)}`, "a/b/c/d:latest", "a_b.com/c", "${IMAGE}"],
    ];
    await expectSameAsServer(pod({ containers: images.map((image) => ({ name: "c", image })) }));
  });

  test("a Pod's own requests count its sidecars and init containers", async () => {
    const needing = (cpu, restartPolicy = null) => ({
      name: "c",
      restartPolicy,
      resources: { requests: { cpu }, limits: { memory: "1.5Gi", "hugepages-2Mi": "4Mi" } },
    });
    await expectSameAsServer(
      pod({
        resources: { limits: { cpu: 8 } },
        initContainers: [needing(1), needing("250m", "Always"), needing(3), needing(0.5, "Always")],
        containers: [needing(1), needing("100m")],
      }),
    );
  });

  test.each([
    { hostnetwork: true },
    { containers: [{ name: "c", imag: "a" }] },
    { containers: { name: "c" } },
    { hostNetwork: "true" },
    { nodeSelector: { gpu: true } },
    { priority: 2 ** 31 },
    { priority: 1.5 },
    { overhead: { cpu: "1 core" } },
    { overhead: { cpu: "" } },
    { containers: [{ name: "c", readinessProbe: { tcpSocket: { port: 1.5 } } }] },
  ])("the server refuses %j, in which there is one field problem", async (spec) => {
    const path = "/api/v1/namespaces/default/pods?dryRun=All&fieldValidation=Strict";
    const { body } = await plane.request("POST", path, pod(spec));
    expect(body.message).toContain("cannot be handled as a Pod");
    expect(findBuiltInFieldProblems(pod(spec))).toHaveLength(1);
  });
});
