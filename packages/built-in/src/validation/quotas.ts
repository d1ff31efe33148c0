import { getOwn, type k8s, Quantity } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "./field-path.js";
import { isQualifiedName } from "./formats.js";
import {
  anyResourceName,
  canOvercommit,
  compare,
  containerResourceName,
  isQuotaResource,
  quotaResourceName,
  resourceList,
} from "./quantities.js";
import {
  all,
  each,
  eachKey,
  eachUnindexed,
  type Family,
  fields,
  IMMUTABLE,
  must,
  oneOf,
  required,
  requiredOneOf,
  type Rule,
  uniqueBy,
  type UpdateRule,
  when,
  without,
} from "./rules.js";
import { valuesForOperator } from "./selectors.js";

type Limit = Sparse<k8s.LimitRangeItem>;

const POD_COMPUTE = /^(pods|((requests|limits)\.)?(cpu|memory))$/;

/** Which of Kubernetes' own resources a quota of each scope can hold. */
const SCOPES: Record<string, RegExp> = {
  Terminating: POD_COMPUTE,
  NotTerminating: POD_COMPUTE,
  BestEffort: /^pods$/,
  NotBestEffort: POD_COMPUTE,
  PriorityClass: POD_COMPUTE,
  CrossNamespacePodAffinity: POD_COMPUTE,
  VolumeAttributesClass: /^(persistentvolumeclaims|requests\.storage)$/,
};

const scopeName = oneOf(...Object.keys(SCOPES));

function checkScopes(scopes: string[], hard: object, at: FieldPath): void {
  const names = Object.keys(hard).filter(isQuotaResource);
  for (const scope of new Set(scopes)) {
    const stranger = names.find((name) => getOwn(SCOPES, scope)?.test(name) === false);
    if (stranger) at.error(`a quota of scope ${scope} cannot hold ${stranger}`);
    if (Object.hasOwn(SCOPES, scope) && scopes.includes(`Not${scope}`))
      at.error(`cannot have both ${scope} and Not${scope}`);
  }
}

const scopeRequirement = fields<k8s.ScopedResourceSelectorRequirement>(
  { scopeName: required(scopeName), operator: requiredOneOf("In", "NotIn", "Exists", "DoesNotExist") },
  valuesForOperator,
  must(
    ({ scopeName = "", operator }) => operator === "Exists" || scopeName.endsWith("Class"),
    "must be Exists for this scope",
    "operator",
  ),
);

const quotaSpec = fields<k8s.ResourceQuotaSpec>(
  {
    hard: resourceList(quotaResourceName),
    scopes: eachUnindexed(scopeName),
    scopeSelector: fields<k8s.ScopeSelector>({ matchExpressions: eachUnindexed(scopeRequirement) }),
  },
  ({ hard = {}, scopes, scopeSelector }, at) => {
    checkScopes(scopes ?? [], hard, at.child("scopes"));
    const selected = scopeSelector?.matchExpressions?.map(({ scopeName = "" }) => scopeName);
    checkScopes(selected ?? [], hard, at.child("scopeSelector.matchExpressions"));
  },
);

const quotaUpdate: UpdateRule<Sparse<k8s.ResourceQuota>> = (quota, old, at) => {
  const [now, before] = [quota, old].map(({ spec }) => [...new Set(spec?.scopes)].sort().join());
  if (now !== before) at.child("spec.scopes").error(IMMUTABLE);
};

const AMOUNTS = ["min", "max", "default", "defaultRequest", "maxLimitRequestRatio"] as const;

/** The first must be at most the second. The API server reports on the third. */
const ORDER = [
  ["min", "max", "min"],
  ["min", "defaultRequest", "defaultRequest"],
  ["defaultRequest", "max", "defaultRequest"],
  ["defaultRequest", "default", "defaultRequest"],
  ["min", "default", "default"],
  ["default", "max", "default"],
] as const;

const amountsInOrder: Rule<Limit> = (limit, at) => {
  for (const [lower, upper, blamed] of ORDER) {
    for (const [name, low] of Object.entries(limit[lower] ?? {})) {
      const high = getOwn(limit[upper], name);
      if (high === undefined) continue;
      const mustEqual = lower === "defaultRequest" && upper === "default" && !canOvercommit(name);
      if (compare(low, high) > 0 || (mustEqual && compare(low, high) < 0))
        at.child(blamed)
          .item(name)
          .error(`${lower} (${low}) must ${mustEqual ? "equal" : "be at most"} ${upper} (${high})`);
    }
  }
  for (const [name, ratio] of Object.entries(limit.maxLimitRequestRatio ?? {})) {
    const [min, max] = [limit.min, limit.max].map((list) => Quantity.tryParse(getOwn(list, name))?.toNumber() ?? NaN);
    const place = at.child("maxLimitRequestRatio").item(name);
    if (compare(ratio, "1") < 0) place.error(`must be at least 1, not ${ratio}`);
    else if (Quantity.parse(ratio).toNumber() > ((max ?? NaN) / (min ?? NaN)) * (1 + 1e-12))
      place.error("must be at most max divided by min");
  }
};

const limit = fields<k8s.LimitRangeItem>(
  {
    type: required(
      when((type) => !type.includes("/") || !isQualifiedName(type), oneOf("Container", "Pod", "PersistentVolumeClaim")),
    ),
  },
  (given, at) => {
    const names = eachKey(given.type === "Pod" || given.type === "Container" ? containerResourceName : anyResourceName);
    for (const field of AMOUNTS) names(given[field] ?? {}, at.child(field));
  },
  when(
    ({ type }) => type === "Pod",
    without<k8s.LimitRangeItem>(["default", "defaultRequest"], "can be set only for containers"),
  ),
  must(
    ({ type, min, max }) => type !== "PersistentVolumeClaim" || (min?.storage ?? max?.storage),
    "needs min.storage or max.storage",
    "limits",
  ),
  amountsInOrder,
);

export const kinds: Family = {
  ResourceQuota: { object: fields<k8s.ResourceQuota>({ spec: quotaSpec }), update: quotaUpdate },
  LimitRange: {
    object: fields<k8s.LimitRange>({
      spec: fields<k8s.LimitRangeSpec>({
        limits: all(
          each(limit),
          uniqueBy(({ type }) => type, "type"),
        ),
      }),
    }),
  },
};
