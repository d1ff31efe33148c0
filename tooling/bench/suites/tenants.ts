import { deepStrictEqual, equal, match } from "node:assert/strict";
import type { k8s } from "@pratique/core";
import { checkAllowed } from "../action-checks.js";
import { compare, type Side } from "../compare.js";
import { ratioTable } from "../figures.js";
import { saveList } from "../files.js";
import { floorSide } from "../floor-side.js";
import { ingress, population } from "../inputs/tenants.js";
import { type Answer, ask, type Server } from "../load.js";
import { startPratique } from "../servers.js";
import type { Bench, Suite } from "../suite.js";

interface Review {
  request: { object: k8s.Pod };
}

const INGRESS = { group: "networking.k8s.io", version: "v1" };

export default {
  description:
    "a Pod and an Ingress under one Tenant, alone and among 1,000 Tenants, 10,000 namespaces and 50,000 Ingresses",
  async run(bench) {
    const pod = bench.review;
    const base = await floorSide(bench);
    const few = await startAmong(bench, "one-tenant", 1, 1, 1);
    const many = await startAmong(bench, "many-tenants", 1000, 10, 5);
    for (const server of [few, many]) await checkAllRulesRun(server, pod);

    const sidesOf = (name: string, work: Omit<Side, "name" | "server">): [Side, Side] => [
      { ...work, name: `${name}, one of each`, server: few },
      { ...work, name: `${name}, among many`, server: many },
    ];
    const validate = { review: pod, phase: "validate", check: checkAllowed } as const;
    const validating = sidesOf("Validate a Pod", validate);
    const mutating = sidesOf("Mutate a Pod", { review: pod, phase: "mutate", check: checkMutated });
    const routing = sidesOf("Validate an Ingress", {
      ...validate,
      review: ingressReview(pod, "new.billing.example.com"),
    });
    const measured = await compare(bench, [base, ...validating, ...mutating, ...routing]);
    const growth = ([alone, among]: [Side, Side]): number[] => measured.cpuRatios(among, alone);
    return {
      tables: [
        measured.table("A Tenant that uses every workload rule"),
        ratioTable("Among many ÷ one of each", {
          "Validate a Pod": growth(validating),
          "Mutate a Pod": growth(mutating),
          "Validate an Ingress": growth(routing),
        }),
      ],
      figures: {
        tenantValidate: measured.cpuRatios(validating[0], base),
        tenantMutate: measured.cpuRatios(mutating[0], base),
        tenantMemory: measured.memory(mutating[0]),
      },
    };
  },
} satisfies Suite;

function startAmong(bench: Bench, name: string, ...counts: Parameters<typeof population>): Promise<Server> {
  const flags = Object.entries(population(...counts)).flatMap(([flag, items]) => {
    return [`--${flag}`, saveList(bench, `${name}-${flag}.json`, items)];
  });
  return startPratique(bench, name, flags);
}

function ingressReview(podReview: string, host: string): string {
  const review = JSON.parse(podReview) as Review;
  const kind = { ...INGRESS, kind: "Ingress" };
  const resource = { ...INGRESS, resource: "ingresses" };
  const own = {
    kind,
    resource,
    requestKind: kind,
    requestResource: resource,
    name: "new",
    object: ingress("billing", "new", host),
  };
  return JSON.stringify({ ...review, request: { ...review.request, ...own } });
}

/** An allowed request cannot show that the rules ran. One that breaks them all can. */
async function checkAllRulesRun(server: Server, review: string): Promise<void> {
  const bad = JSON.parse(review) as Review;
  const resources = { requests: { "example.com/gpu": "1" }, limits: { "hugepages-2Mi": "2Mi" } };
  const containers = [
    { name: "foreign", image: "elsewhere/bad:1", resources },
    { name: "stale", image: "registry.example.com/billing/old:1", imagePullPolicy: "Never" as const },
  ];
  bad.request.object.spec = { schedulerName: "rogue", containers };
  const { status } = await ask({ server, phase: "validate", review: JSON.stringify(bad) });
  for (const rule of [/the image/, /pull policy/, /QoS class/, /scheduler/, /Ratio/, /MatchRequest/, /Remove/]) {
    match(status?.message ?? "", rule);
  }
  const taken = await ask({ server, phase: "validate", review: ingressReview(review, "site-0.billing.example.com") });
  match(taken.status?.message ?? "", /collides/);
}

function checkMutated({ allowed, status, patch = "" }: Answer): void {
  equal(allowed, true, status?.message);
  const operations = JSON.parse(Buffer.from(patch, "base64").toString()) as { path: string; value: unknown }[];
  const added = [0, 1].map((i) => [`/spec/containers/${i}/resources/requests/ephemeral-storage`, "64Mi"]);
  deepStrictEqual(operations.map(({ path, value }) => [path, value]).sort(), added);
}
