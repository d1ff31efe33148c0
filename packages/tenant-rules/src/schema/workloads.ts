import { getOwn, isPodLevelResource, labelKeyProblem, Quantity, SIDES } from "@pratique/core";
import { choice, type Infer, list, map, nonEmpty, type Place, refine, struct } from "./shape.js";
import {
  checkMatcher,
  checkQuantity,
  matcher,
  matcherFields,
  type QuantityText,
  quantityText,
  templated,
} from "./values.js";

const RATIO_RESOURCES = ["cpu", "memory", "ephemeral-storage"];

function checkValue({ policy, value }: { policy: string; value?: QuantityText }, place: Place): void {
  const takesValue = policy === "Default" || policy === "Ratio";
  if (takesValue && value === undefined) place.field("value").error(`is required for ${policy}`);
  if (!takesValue && value !== undefined) place.field("value").error(`must be left out for ${policy}`);
  if (policy === "Ratio" && Quantity.tryParse(value)?.compare(Quantity.fromInteger(1)) === -1) {
    place.field("value").error("a Ratio must be at least 1");
  }
}

const requestPolicy = refine(
  struct(
    "What becomes of the request for one resource.",
    {
      policy: choice("Preserve leaves it alone, Default sets value if it is absent, and Remove deletes it.", [
        "Preserve",
        "Default",
        "Remove",
      ]),
      value: templated(quantityText("The amount, for Default."), checkQuantity),
    },
    ["policy"],
  ),
  checkValue,
);

const limitPolicy = refine(
  struct(
    "What becomes of the limit for one resource.",
    {
      policy: choice(
        "As for a request; or MatchRequest, which sets it to the request; or Ratio, which holds it to the request times value.",
        ["Preserve", "Default", "Remove", "MatchRequest", "Ratio"],
      ),
      value: templated(quantityText("The amount for Default, or the factor for Ratio."), checkQuantity),
    },
    ["policy"],
  ),
  checkValue,
);

const resources = refine(
  struct("Policies for requests and limits. They change new Pods whatever the action is.", {
    requests: nonEmpty(map("Policies by the resource's name.", requestPolicy)),
    limits: nonEmpty(map("Policies by the resource's name.", limitPolicy)),
  }),
  ({ requests, limits }, place) => {
    if (!requests && !limits) place.error("needs a policy under requests or limits");
    for (const name of Object.keys(requests ?? {})) place.field("requests").item(name).error(labelKeyProblem(name));
    for (const [name, { policy }] of Object.entries(limits ?? {})) {
      const at = place.field("limits").item(name);
      at.error(labelKeyProblem(name));
      if (policy === "Ratio" && !RATIO_RESOURCES.includes(name)) {
        at.field("policy").error(`Ratio is only for ${RATIO_RESOURCES.join(", ")}`);
      }
      if ((policy === "Ratio" || policy === "MatchRequest") && getOwn(requests, name)?.policy === "Remove") {
        at.error(`${policy} needs the request that this rule removes`);
      }
    }
  },
);

const registry = refine(
  struct("Matches an image as it is written: nginx is not expanded.", {
    ...matcherFields,
    policy: list(
      "In an allow rule, the pull policies that such an image may have. By default any.",
      choice("A pull policy.", ["Always", "IfNotPresent", "Never"]),
    ),
  }),
  checkMatcher,
);

export const workloads = refine(
  struct("Rules for Pods.", {
    targets: list(
      "The places in a Pod that registries and resources concern. By default all that fit.",
      choice("A place in a Pod.", [
        "pod",
        "pod/containers",
        "pod/initcontainers",
        "pod/ephemeralcontainers",
        "pod/volumes",
      ]),
    ),
    registries: list("Images of containers and image volumes.", registry),
    qosClasses: list("QoS classes.", choice("A QoS class.", ["Guaranteed", "Burstable", "BestEffort"])),
    schedulers: list("Values of spec.schedulerName.", matcher),
    resources,
  }),
  ({ targets = [], resources: policies }, place) => {
    if (!policies) return;
    targets.forEach((target, i) => {
      if (target !== "pod/ephemeralcontainers" && target !== "pod/volumes") return;
      place.field("targets").item(i).error(`${target} has no resources; give resources a rule of their own`);
    });
    if (!targets.includes("pod")) return;
    for (const side of SIDES) {
      for (const name of Object.keys(policies[side] ?? {}).filter((one) => !isPodLevelResource(one))) {
        place.field("resources").field(side).item(name).error("the target pod knows only cpu, memory and hugepages-*");
      }
    }
  },
);

export type Workloads = Infer<typeof workloads>;
export type Target = NonNullable<Workloads["targets"]>[number];
export type ResourcePolicy = Infer<typeof limitPolicy>;
