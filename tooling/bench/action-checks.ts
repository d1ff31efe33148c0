import { deepStrictEqual, equal } from "node:assert/strict";
import jsonPatch, { type Operation } from "fast-json-patch";
import type { a } from "pratique";
import { type Answer, ask, type Server } from "./load.js";

interface PodReview {
  request: { object: a.Pod; userInfo: { username: string } };
}

/** Pepr adds an empty status, which says nothing. */
export function checkAllowed({ allowed, status, warnings = [], patch }: Answer): void {
  deepStrictEqual([allowed, status?.message ?? "", warnings, patch], [true, "", [], undefined]);
}

/** An allowed Pod cannot show that the validators ran. One that breaks every rule can. */
export async function checkAllValidatorsRun(server: Server, review: string): Promise<void> {
  const bad = JSON.parse(review) as PodReview;
  const container = {
    name: "bad",
    image: "elsewhere/bad:latest",
    env: [{ name: "PASSWORD", value: "plain" }],
    ports: [{ containerPort: 80, hostPort: 80 }],
    securityContext: { privileged: true },
  };
  delete bad.request.object.metadata?.labels;
  const volumes = [{ name: "root", hostPath: { path: "/" } }];
  bad.request.object.spec = { hostNetwork: true, volumes, containers: [container] };
  const { status } = await ask({ server, phase: "validate", review: JSON.stringify(bad) });
  equal(new Set(status?.message.match(/a Pod must [^;\n]*/g)).size, 10, status?.message);
}

function patchedPod({ allowed, status, patch = "" }: Answer, review: string): a.Pod {
  equal(allowed, true, status?.message);
  const operations = JSON.parse(Buffer.from(patch, "base64").toString()) as Operation[];
  return jsonPatch.applyPatch((JSON.parse(review) as PodReview).request.object, operations, true).newDocument;
}

export function checkLabelsSet(answer: Answer, review: string): void {
  const keys = Object.keys(patchedPod(answer, review).metadata?.labels ?? {});
  equal(keys.filter((key) => key.startsWith("example.com/label-")).length, 10);
}

export function checkAllMutatorsRan(answer: Answer, review: string): void {
  const { object, userInfo } = (JSON.parse(review) as PodReview).request;
  const { metadata, spec } = patchedPod(answer, review);
  const containers = object.spec?.containers ?? [];
  deepStrictEqual(metadata?.labels, {
    ...object.metadata?.labels,
    "example.com/managed": "true",
    "example.com/cost-center": object.metadata?.labels?.team,
    "example.com/tier": "service",
  });
  deepStrictEqual(
    ["created-by", "containers", "safe-to-evict"].map((key) => metadata.annotations?.[`example.com/${key}`]),
    [userInfo.username, String(containers.length), "true"],
  );
  deepStrictEqual(spec, {
    ...object.spec,
    automountServiceAccountToken: false,
    securityContext: { ...object.spec?.securityContext, runAsNonRoot: true },
    containers: containers.map((container) => ({
      ...container,
      imagePullPolicy: "Always",
      env: [...(container.env ?? []), { name: "REGION", value: "north" }],
    })),
  });
}
