import { deepStrictEqual, equal } from "node:assert/strict";
import { fileURLToPath } from "node:url";
import jsonPatch, { type Operation } from "fast-json-patch";
import type { a } from "pratique";
import { compare, costTable, cpuRatio, type Side } from "../compare.js";
import { type Answer, ask } from "../load.js";
import { type Server, startFloor, startPratique } from "../servers.js";
import type { Suite } from "../suite.js";

interface PodReview {
  request: { object: a.Pod; userInfo: { username: string } };
}

const policies = (name: string): string[] => [
  "--policies",
  fileURLToPath(new URL(`../inputs/${name}.ts`, import.meta.url)),
];

export default {
  description: "ten Mutate and ten Validate actions in TypeScript, alone and among 980 that don't match",
  async run(bench) {
    const { review } = bench;
    const floor = await startFloor(bench);
    const few = await startPratique(bench, "actions", policies("matching"));
    const many = await startPratique(bench, "more-actions", [...policies("matching"), ...policies("unmatched")]);
    const light = await startPratique(bench, "label-actions", policies("labels"));
    for (const server of [few, many]) await checkAllValidatorsRun(server, review);

    const validate = (name: string, server: Server): Side => {
      return { name, server, review, phase: "validate", check: (answer) => deepStrictEqual(answer, { allowed: true }) };
    };
    const mutate = (name: string, server: Server): Side => {
      return { name, server, review, phase: "mutate", check: (answer) => checkAllMutatorsRan(answer, review) };
    };
    const measured = await compare(bench, [
      validate("The floor", floor),
      validate("Validate, ten actions", few),
      validate("Validate, with 980 more bindings", many),
      mutate("Mutate, ten actions", few),
      mutate("Mutate, with 980 more bindings", many),
      { ...mutate("Mutate, ten actions that set a label", light), check: (answer) => checkLabelsSet(answer, review) },
    ]);
    const growth = (name: string, index: number): string[] => {
      const [without, among] = measured.slice(index);
      return [name, without && among ? cpuRatio(among, without) : ""];
    };
    return [
      costTable(`TypeScript actions on a review of ${Buffer.byteLength(review)} bytes`, measured),
      {
        title: "The cost of 980 bindings that don't match",
        columns: ["Work", "Against ten actions alone"],
        rows: [growth("Validate", 1), growth("Mutate", 3)],
      },
    ];
  },
} satisfies Suite;

/** An allowed Pod cannot show that the validators ran. One that breaks every rule can. */
async function checkAllValidatorsRun(server: Server, review: string): Promise<void> {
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
  equal(new Set(status?.message.match(/a Pod must .*/g)).size, 10, status?.message);
}

function patchedPod({ allowed, status, patch = "" }: Answer, review: string): a.Pod {
  equal(allowed, true, status?.message);
  const operations = JSON.parse(Buffer.from(patch, "base64").toString()) as Operation[];
  return jsonPatch.applyPatch((JSON.parse(review) as PodReview).request.object, operations, true).newDocument;
}

function checkLabelsSet(answer: Answer, review: string): void {
  const keys = Object.keys(patchedPod(answer, review).metadata?.labels ?? {});
  equal(keys.filter((key) => key.startsWith("example.com/label-")).length, 10);
}

function checkAllMutatorsRan(answer: Answer, review: string): void {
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
