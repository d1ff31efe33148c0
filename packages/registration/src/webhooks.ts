import { builtInResources, type k8s, NAMESPACE_NAME_LABEL, type Phase, WORKLOADS_CALL } from "@pratique/core";
import {
  AS_SENT,
  concernsResource,
  deriveVersionedScopes,
  joinVersionedScopes,
  type WebhookScope,
} from "@pratique/matcher";
import { joinBundle } from "@pratique/tls";
import { type ReplicaStatus, unionOf } from "./replica-status.js";
import { authoritiesOf, type Credentials } from "./credentials.js";
import { distinct } from "./distinct.js";
import {
  IS_NAMED,
  IS_NO_CUSTOM_NAMESPACE,
  IS_RELABELING,
  IS_UNNAMED,
  isCustomNamespaceOutside,
  matchConditionsOf,
} from "./match-conditions.js";
import { type Settings, WEBHOOK_DEFAULTS, type WebhookOptions } from "./settings.js";
import { IS_NO_CONTROLLER, WORKLOADS_WEBHOOK } from "./workload-webhooks.js";

export interface WebhookSettings extends WebhookOptions, Pick<Settings, "id" | "target"> {
  /** The namespaces of the cluster's other installations. */
  otherInstallations?: readonly string[];
}

/** Which requests one webhook gets. */
interface Selection {
  scope: WebhookScope;
  matchConditions: k8s.MatchCondition[];
}

/**
 * The webhooks of one configuration, with every default spelled out, so that any difference is drift.
 * A replica that is not ready may not know all its policies yet, so until one is, what is `registered` stays covered.
 */
export function webhooksFor(
  phase: Phase,
  replicas: readonly ReplicaStatus[],
  credentials: Credentials,
  settings: WebhookSettings,
  registered: readonly k8s.ValidatingWebhook[] = [],
): object[] {
  const {
    id,
    target,
    otherInstallations = [],
    failurePolicy = WEBHOOK_DEFAULTS.failurePolicy,
    timeoutSeconds = WEBHOOK_DEFAULTS.timeoutSeconds,
    reinvocationPolicy = WEBHOOK_DEFAULTS.reinvocationPolicy,
  } = settings;
  const authorities = replicas.flatMap(({ ca }) => ca ?? authoritiesOf(credentials));
  const caBundle = Buffer.from(joinBundle(distinct(authorities))).toString("base64");
  const definitions = distinct(replicas.flatMap((replica) => replica.definitions));
  const agreed = (replicas[0]?.excludedNamespaces ?? []).filter((name) =>
    replicas.every(({ excludedNamespaces }) => excludedNamespaces.includes(name)),
  );
  const excluded = distinct([...agreed, ...otherInstallations]);

  const kept = replicas.some(({ isReady }) => isReady) ? [] : registered.flatMap((one) => scopeOf(one, phase));
  const scopes = scopesFor(phase, replicas, kept);
  const isSplit = scopes.some(converts);
  const selections = scopes.map((scope) => ({
    scope: outside(excluded, scope),
    matchConditions: matchConditionsOf(scope, { id, definitions }),
  }));

  const all = withCustomNamespaces(phase === "mutate" ? withUnnamedNamespaces(selections) : selections, excluded);
  const webhookFor = ({ scope, matchConditions }: Selection, i: number, call?: string): object => {
    const versions = call ? `/${call}` : "";
    return {
      name: `${phase}${i > 0 ? `-${i + 1}` : ""}.pratique.dev`,
      clientConfig: { ...target.at(`/${phase}/${credentials.current.token}${versions}`), caBundle },
      rules: scope.resourceRules,
      namespaceSelector: scope.namespaceSelector,
      objectSelector: scope.objectSelector,
      ...(matchConditions.length > 0 && { matchConditions }),
      matchPolicy: isSplit && scope.versions === AS_SENT ? "Exact" : "Equivalent",
      admissionReviewVersions: ["v1"],
      sideEffects: "NoneOnDryRun",
      failurePolicy,
      timeoutSeconds,
      ...(phase === "mutate" && { reinvocationPolicy }),
    };
  };
  // A failed call is ignored: no policy need match the workload itself, and its Pods are judged when they come.
  const forWorkloads = workloadScopesOf(replicas).map((scope, i) => ({
    ...webhookFor({ scope: outside(excluded, scope), matchConditions: [IS_NO_CONTROLLER] }, i, WORKLOADS_CALL),
    name: i > 0 ? `${i + 1}.${WORKLOADS_WEBHOOK}` : WORKLOADS_WEBHOOK,
    failurePolicy: "Ignore",
  }));
  return [
    ...all.map((one, i) => webhookFor(one, i, isSplit ? (one.scope.versions ?? AS_SENT) : undefined)),
    ...(phase === "validate" ? forWorkloads : []),
  ];
}

/** A replica that announces no `byVersion` runs every policy in each call, so while one is there a request makes one. */
function scopesFor(phase: Phase, replicas: readonly ReplicaStatus[], kept: WebhookScope[]): WebhookScope[] {
  const lists = replicas.flatMap(({ byVersion }) => (byVersion ? [byVersion[phase]] : []));
  // Rules are kept while some replica is unknown, and that may be such a one.
  const wouldSplitKept = kept.length > 0 && !kept.some(converts) && lists.flat().some(converts);
  if (lists.length < replicas.length || wouldSplitKept) {
    const plain = kept.filter(({ onlyRelabeling }) => !onlyRelabeling);
    return unionOf([...replicas.map((replica) => replica[phase]), ...(plain.length > 0 ? [plain] : [])]);
  }
  const split = kept.flatMap((scope) =>
    scope.versions === undefined && !scope.onlyRelabeling ? deriveVersionedScopes([scope]) : scope,
  );
  const [first = [], ...others] = new Map(lists.map((scopes) => [JSON.stringify(scopes), scopes])).values();
  return others.length + split.length === 0 ? first : joinVersionedScopes([first, ...others, split].flat());
}

/** None while a replica is there that would refuse the call. */
function workloadScopesOf(replicas: readonly ReplicaStatus[]): WebhookScope[] {
  return replicas.every(({ byVersion }) => byVersion) ? unionOf(replicas.map(({ workloads = [] }) => workloads)) : [];
}

const converts = ({ versions = AS_SENT }: WebhookScope): boolean => versions !== AS_SENT;

function outside(namespaces: readonly string[], scope: WebhookScope): WebhookScope {
  const requirement = { key: NAMESPACE_NAME_LABEL, operator: "NotIn", values: namespaces } as const;
  const matchExpressions = [requirement, ...(scope.namespaceSelector.matchExpressions ?? [])];
  return { ...scope, namespaceSelector: { matchExpressions } };
}

/**
 * Until a Namespace has its generated name, its name label is whatever its author wrote, and a selector would let it
 * pass for an excluded one. So those go to a webhook of their own, which excludes no name.
 */
function withUnnamedNamespaces(selections: Selection[]): Selection[] {
  const namespaces = builtInResources.filter(({ kind }) => kind === "Namespace");
  const taker = selections.find(
    ({ scope }) => !converts(scope) && namespaces.some((one) => concernsResource(scope, "CREATE", one, [])),
  );
  if (!taker) return selections;

  const matchExpressions = (taker.scope.namespaceSelector.matchExpressions ?? []).filter(
    ({ key, operator }) => key !== NAMESPACE_NAME_LABEL || operator !== "NotIn",
  );
  const scope: WebhookScope = {
    ...taker.scope,
    resourceRules: [
      { apiGroups: [""], apiVersions: ["v1"], resources: ["namespaces"], operations: ["CREATE"], scope: "Cluster" },
    ],
    namespaceSelector: matchExpressions.length > 0 ? { matchExpressions } : {},
  };
  return [
    ...selections.map((one) => (one === taker ? { ...one, matchConditions: [...one.matchConditions, IS_NAMED] } : one)),
    { scope, matchConditions: [IS_UNNAMED] },
  ];
}

/**
 * The API server takes any resource that is called `namespaces`, in whichever group, for a Namespace, and tests a
 * namespace selector on the labels that its author wrote. So these too go to webhooks of their own, with no selector.
 */
function withCustomNamespaces(selections: Selection[], excluded: readonly string[]): Selection[] {
  const copies: Selection[] = [];
  const others = selections.map((selection) => {
    const { scope, matchConditions } = selection;
    const resourceRules = scope.resourceRules.flatMap((rule) => {
      const apiGroups = rule.apiGroups.filter((group) => !builtInResources.some((one) => one.group === group));
      const operations = rule.operations.filter((operation) => operation === "CREATE" || operation === "UPDATE");
      const isCovered = rule.resources.some((pattern) => /^(\*|namespaces)(\/\*)?$/.test(pattern));
      const applies = isCovered && apiGroups.length > 0 && operations.length > 0;
      return applies ? { ...rule, apiGroups, operations, resources: ["namespaces"] } : [];
    });
    if (resourceRules.length === 0) return selection;
    copies.push({
      scope: { ...scope, resourceRules, namespaceSelector: {} },
      matchConditions: [...matchConditions, isCustomNamespaceOutside(excluded)],
    });
    return { scope, matchConditions: [...matchConditions, IS_NO_CUSTOM_NAMESPACE] };
  });
  return [...others, ...copies];
}

function scopeOf(webhook: k8s.ValidatingWebhook, phase: Phase): WebhookScope[] {
  const { rules = [], namespaceSelector = {}, objectSelector = {}, matchConditions = [], clientConfig } = webhook;
  const has = ({ name }: k8s.MatchCondition): boolean => matchConditions.some((one) => one.name === name);
  // Without rules a webhook gets nothing, where a match takes everything. The other kinds are derived afresh.
  if (rules.length === 0 || has(IS_UNNAMED) || has(IS_NO_CONTROLLER) || has(isCustomNamespaceOutside([]))) return [];
  const versions = new RegExp(`/${phase}/[^/]+/(.+)$`).exec(
    clientConfig.service?.path ?? clientConfig.url?.replace("//", "") ?? "",
  )?.[1];
  const scope = { resourceRules: rules, excludeResourceRules: [], namespaceSelector, objectSelector, versions };
  return [{ ...(scope as WebhookScope), ...(has(IS_RELABELING) && { onlyRelabeling: true }) }];
}
