import { getOwn, isPodLevelResource, type k8s, peakAmountOf, Quantity } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { dnsLabel } from "../formats.js";
import {
  canOvercommit,
  compare,
  containerResourceName,
  isHugePages,
  resourceList,
  type ResourceList,
  wholeBytes,
} from "../quantities.js";
import { all, each, fields, forbidden, quote, ratcheting, must, type Rule, uniqueBy } from "../rules.js";

type Resources = Sparse<k8s.ResourceRequirements>;

/** Past this, an amount is no real resource, and a sum with it could take any number of digits. */
const ABSURD = 1e30;

const wholePages: Rule<ResourceList> = ratcheting((list, at) => {
  for (const name of Object.keys(list).filter(isHugePages)) {
    const size = Quantity.tryParse(name.slice("hugepages-".length))?.toNumber() ?? 0;
    const amount = Math.ceil(Quantity.parse(list[name] ?? "0").toNumber());
    if (size <= 0 || !Number.isInteger(size) || amount % size > 0)
      at.item(name).error("must be a whole number of pages of that size");
  }
});

export const amounts = all(resourceList(containerResourceName), wholePages);

const byteAmounts: Rule<ResourceList> = (list, at) => {
  for (const name of ["memory", "ephemeral-storage"]) if (list[name]) wholeBytes(list[name], at.item(name));
};

const requestsWithinLimits: Rule<Resources> = ({ requests = {}, limits }, at) => {
  for (const [name, request] of Object.entries(requests)) {
    const limit = getOwn(limits, name);
    if (limit === undefined) {
      if (!canOvercommit(name)) at.child("limits").error(`needs a limit for ${name}, equal to its request`);
    } else if (canOvercommit(name) ? compare(request, limit) > 0 : compare(request, limit) !== 0) {
      const relation = canOvercommit(name) ? "be at most" : "equal";
      at.child("requests").error(`the request for ${name} (${request}) must ${relation} its limit (${limit})`);
    }
  }
};

export const hugePagesBesideCompute: Rule<Resources> = ({ requests = {}, limits = {} }, at) => {
  const names = [...Object.keys(requests), ...Object.keys(limits)];
  if (names.some(isHugePages) && !names.includes("cpu") && !names.includes("memory"))
    at.error("has huge pages, so it needs cpu or memory too");
};

export const containerResources = fields<k8s.ResourceRequirements>(
  {
    limits: all(amounts, byteAmounts),
    requests: all(amounts, byteAmounts),
    claims: all(
      each(
        fields<k8s.CoreResourceClaim>(
          { request: dnsLabel },
          must(({ name }) => name, "needs a name"),
        ),
      ),
      (claims, at) => {
        const whole = new Set(claims.filter(({ request }) => !request).map(({ name }) => name));
        const keyOf = ({ name = "", request }: Sparse<k8s.CoreResourceClaim>): string =>
          whole.has(name) ? name : `${name}/${request ?? ""}`;
        uniqueBy(keyOf)(claims, at);
      },
    ),
  },
  requestsWithinLimits,
  hugePagesBesideCompute,
);

const podAmounts = all(
  resourceList((name, at) => {
    if (!isPodLevelResource(name)) at.error(`a Pod's own resources are cpu, memory and huge pages, not ${quote(name)}`);
  }),
  wholePages,
);

export const podResources = fields<k8s.ResourceRequirements>(
  { limits: podAmounts, requests: podAmounts, claims: forbidden("can be set only on a container") },
  requestsWithinLimits,
  hugePagesBesideCompute,
);

function parseRealAmount(text: string): Quantity {
  const amount = Quantity.parse(text);
  return Math.abs(amount.toNumber()) < ABSURD ? amount : Quantity.ZERO;
}

/** A Pod's own resources must cover those of its containers. */
export const containersWithinPod: Rule<Sparse<k8s.PodSpec>> = (spec, at) => {
  if (!spec.resources) return;
  for (const side of ["requests", "limits"] as const) {
    for (const [name, amount] of Object.entries(spec.resources[side] ?? {})) {
      if (side === "limits" && !isHugePages(name)) continue;
      const needed = peakAmountOf(spec as Partial<k8s.PodSpec>, side, name, parseRealAmount);
      if (needed && needed.compare(Quantity.parse(amount)) > 0)
        at.child(`resources.${side}`)
          .item(name)
          .error(`must be at least the ${needed.toString()} that the containers need`);
    }
  }
  spec.containers?.forEach(({ resources }, i) => {
    for (const [name, limit] of Object.entries(resources?.limits ?? {})) {
      const most = getOwn(spec.resources?.limits, name);
      if (most !== undefined && compare(limit, most) > 0)
        at.child("resources.containers")
          .item(i)
          .item(name)
          .child("limits")
          .error(`must be at most the Pod's limit of ${most}`);
    }
  });
};
